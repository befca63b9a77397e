// What nothing wrote is still unwritten after a kernel has copied it.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

!Tile = memref<2xi32, #gpu.address_space<workgroup>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %out = memref.alloc() : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile : !Tile) {
    memref.store %seven, %tile[%c0] : !Tile
    memref.copy %tile, %out : !Tile to memref<2xi32>
    gpu.terminator
  }
  // CHECK: {{^}}7
  %written = memref.load %out[%c0] : memref<2xi32>
  vector.print %written : i32
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read:
  %unwritten = memref.load %out[%c1] : memref<2xi32>
  return
}

// CHECK-NOT: error:
