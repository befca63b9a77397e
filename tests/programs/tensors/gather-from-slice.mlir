// A gather whose indices run on into later rows of a tensor's slice.
// CHECK: ( 11, 31, 0, 20 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[[0, 1, 2], [10, 11, 12], [20, 21, 22], [30, 31, 32]]> : tensor<4x3xi8>
  %s = tensor.extract_slice %t[0, 0] [4, 2] [1, 1] : tensor<4x3xi8> to tensor<4x2xi8>
  %i = arith.constant dense<[3, 7, 0, 4]> : vector<4xi32>
  %m = arith.constant dense<true> : vector<4xi1>
  %p = arith.constant dense<0> : vector<4xi8>
  %g = vector.gather %s[%c0, %c0] [%i], %m, %p : tensor<4x2xi8>, vector<4xi32>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.print %g : vector<4xi8>
  return
}
