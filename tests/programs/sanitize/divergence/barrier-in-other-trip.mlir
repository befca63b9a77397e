// Every thread reaches the barrier once, but the odd ones in a later trip of the loop.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%turns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %own = arith.remui %tx, %turns : index
    scf.for %turn = %c0 to %turns step %c1 {
      %is_own = arith.cmpi eq, %turn, %own : index
      scf.if %is_own {
        // CHECK-DAG: :[[@LINE+3]]:{{[0-9]+}}: error: divergence:
        // CHECK-DAG: only 16 of the 32 threads
        // CHECK-DAG: thread [1,0,0] reaches it in another trip of a loop
        gpu.barrier
      }
    }
    gpu.terminator
  }
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
