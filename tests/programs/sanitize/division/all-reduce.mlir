// The body of a `gpu.all_reduce` divides by zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 1 : i32
  %wrong = arith.constant 0 : i32
  // CHECK: done
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%value: i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %unused = gpu.all_reduce %value uniform {
    ^bb0(%left: i32, %right: i32):
      // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero:
      %quotient = arith.divui %left, %right : i32
      gpu.yield %quotient : i32
    } : (i32) -> i32
    gpu.terminator
  }
  gpu.wait
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
