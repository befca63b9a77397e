// A size in the basis of `affine.delinearize_index` is zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : index
  %wrong = arith.constant 0 : index
  // CHECK: {{^}}3
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%size: index) {
  %c7 = arith.constant 7 : index
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'affine.delinearize_index'
  %row, %column = affine.delinearize_index %c7 into (2, %size) : index, index
  vector.print %column : index
  return
}

// CHECK-NOT: error:
