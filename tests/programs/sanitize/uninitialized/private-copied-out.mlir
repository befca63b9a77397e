// What nothing wrote is still unwritten after a copy out of private memory.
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

func.func @run(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %own = memref.alloca() : memref<2xi32>
    memref.store %c7_i32, %own[%c0] : memref<2xi32>
    memref.copy %own, %out : memref<2xi32> to memref<2xi32>
    gpu.terminator
  }
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: the host reads index [1]
  %result = memref.load %out[%i] : memref<2xi32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
