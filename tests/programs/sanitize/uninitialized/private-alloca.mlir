// One element of an `alloca` is read, and another was written.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 0 : index
  %wrong = arith.constant 1 : index
  // CHECK: {{^}}7
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%row: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: note: the buffer was allocated here
    %own = memref.alloca() : memref<2x3xi32>
    memref.store %c7_i32, %own[%c0, %c2] : memref<2x3xi32>
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: {{.*}} [1, 2] of a private
    %value = memref.load %own[%row, %c2] : memref<2x3xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
