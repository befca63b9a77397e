// The divisor is a constant zero, and nothing uses the result.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 0 : index
  %wrong = arith.constant 1 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.for %i = %c0 to %count step %c1 {
      %zero = arith.subi %i, %i : index
      // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'arith.remui'
      %unused = arith.remui %c1, %zero : index
    }
    gpu.terminator
  }
  gpu.wait
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
