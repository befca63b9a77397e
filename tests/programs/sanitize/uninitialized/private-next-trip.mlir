// An `alloca` in a loop does not keep what the last trip wrote.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  // CHECK: {{^}}7
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %value = scf.for %i = %c0 to %trips step %c1 iter_args(%last = %c0_i32) -> i32 {
      %own = memref.alloca(%trips) : memref<?xi32>
      %fixed = memref.alloca() : memref<2xi32>
      memref.store %c7_i32, %own[%c0] : memref<?xi32>
      %seven = memref.load %own[%c0] : memref<?xi32>
      memref.store %seven, %fixed[%i] : memref<2xi32>
      // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: 
      %first = memref.load %fixed[%c0] : memref<2xi32>
      scf.yield %first : i32
    }
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
