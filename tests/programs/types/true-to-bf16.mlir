// As a signed number, a true i1 is -1.
// CHECK: ( -1, 0 )
memref.global @bits : memref<2xi1> = dense<[true, false]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %given = memref.get_global @bits : memref<2xi1>
  %numbers = memref.alloc() : memref<2xbf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %bits = vector.load %given[%c0] : memref<2xi1>, vector<2xi1>
    %signed = arith.sitofp %bits : vector<2xi1> to vector<2xbf16>
    vector.store %signed, %numbers[%c0] : memref<2xbf16>, vector<2xbf16>
    gpu.terminator
  }
  %signed = vector.load %numbers[%c0] : memref<2xbf16>, vector<2xbf16>
  vector.print %signed : vector<2xbf16>
  return
}
