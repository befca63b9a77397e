// A named op on tensors divides by zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 2 : i32
  %wrong = arith.constant 0 : i32
  // CHECK: {{^}}21
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%divisor: i32) {
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %dividends = arith.constant dense<42> : tensor<2xi32>
  %divisors = tensor.from_elements %c1_i32, %divisor : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero:
  %quotients = linalg.div ins(%dividends, %divisors : tensor<2xi32>, tensor<2xi32>)
                          outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %result = tensor.extract %quotients[%c1] : tensor<2xi32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
