// A remainder overflows where its quotient does.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant -3 : i8
  %wrong = arith.constant -1 : i8
  // CHECK: {{^}}-2
  call @run(%right) : (i8) -> ()
  call @run(%wrong) : (i8) -> ()
  return
}

func.func @run(%divisor: i8) {
  %least = arith.constant -128 : i8
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division overflow: 'llvm.srem' divides -2^7 by -1
  %rest = llvm.srem %least, %divisor : i8
  vector.print %rest : i8
  return
}

// CHECK-NOT: error:
