// The host takes a remainder by zero, in the index dialect.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 5 : index
  %wrong = arith.constant 0 : index
  // CHECK: {{^}}2
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%divisor: index) {
  %c42 = arith.constant 42 : index
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'index.remu' {{.*}} on the host
  %rest = index.remu %c42, %divisor
  vector.print %rest : index
  return
}

// CHECK-NOT: error:
