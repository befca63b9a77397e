// The size in bytes would wrap to 16.
// EXPECT-ERROR-LINE: 9

func.func @main() {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %size = arith.constant 4611686018427387908 : index
  // CHECK: error: cannot allocate a buffer of shape 4611686018427387908
  %buffer = memref.alloc(%size) : memref<?xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %one, %buffer[%c1] : memref<?xi32>
    gpu.terminator
  }
  %value = memref.load %buffer[%c1] : memref<?xi32>
  vector.print %value : i32
  return
}
