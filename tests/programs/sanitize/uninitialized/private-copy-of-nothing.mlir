// A private buffer of which nothing is written is copied.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 0 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %own = memref.alloca() : memref<2xi32>
    scf.for %i = %c0 to %count step %c1 {
      memref.store %c7_i32, %own[%c1] : memref<2xi32>
    }
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: 
    memref.copy %own, %out : memref<2xi32> to memref<2xi32>
    gpu.terminator
  }
  gpu.wait
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
