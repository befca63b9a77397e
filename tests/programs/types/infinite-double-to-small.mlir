// An infinite double stays infinite, or saturates in a type that has only finite numbers.
// CHECK: ( inf, -inf )
// CHECK-NEXT: ( 6, -6 )
memref.global @infinities : memref<2xf64> = dense<[0x7FF0000000000000, 0xFFF0000000000000]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %given = memref.get_global @infinities : memref<2xf64>
  %doubles = vector.load %given[%c0] : memref<2xf64>, vector<2xf64>
  %eight = arith.truncf %doubles : vector<2xf64> to vector<2xf8E5M2>
  %from_eight = arith.extf %eight : vector<2xf8E5M2> to vector<2xf32>
  vector.print %from_eight : vector<2xf32>
  %four = arith.truncf %doubles : vector<2xf64> to vector<2xf4E2M1FN>
  %from_four = arith.extf %four : vector<2xf4E2M1FN> to vector<2xf32>
  vector.print %from_four : vector<2xf32>
  return
}
