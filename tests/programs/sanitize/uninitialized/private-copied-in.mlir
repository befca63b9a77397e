// What nothing wrote is still unwritten after copies into and within private memory.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

!Tile = memref<2xi32, #gpu.address_space<workgroup>>

func.func @main() {
  %right = arith.constant 0 : index
  %wrong = arith.constant 1 : index
  // CHECK: {{^}}7
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             workgroup(%tile : !Tile) {
    memref.store %c7_i32, %tile[%c0] : !Tile
    %first = memref.alloca() : memref<2xi32>
    %second = memref.alloca() : memref<2xi32>
    memref.copy %tile, %first : !Tile to memref<2xi32>
    memref.copy %first, %second : memref<2xi32> to memref<2xi32>
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: {{.*}} index [1] of a private
    %value = memref.load %second[%i] : memref<2xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
