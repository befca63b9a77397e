// The divisor in the bound of an affine loop is zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 3 : index
  %wrong = arith.constant 1 : index
  // CHECK: {{^}}1
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%divisor: index) {
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'affine.for'
  affine.for %i = 1 to affine_map<()[s] -> (4 floordiv (s - 1))>()[%divisor] {
    vector.print %i : index
  }
  return
}

// CHECK-NOT: error:
