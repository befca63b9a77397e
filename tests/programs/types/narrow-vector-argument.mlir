// A vector of 6-bit elements reaches a kernel.
// CHECK: ( 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 )
func.func @run(%v: vector<12xi6>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<12xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %wide = arith.extsi %v : vector<12xi6> to vector<12xi32>
    vector.store %wide, %out[%c0] : memref<12xi32>, vector<12xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<12xi32>, vector<12xi32>
  vector.print %r : vector<12xi32>
  return
}
func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]> : vector<12xi6>
  call @run(%v) : (vector<12xi6>) -> ()
  return
}
