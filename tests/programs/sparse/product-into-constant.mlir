// A product that starts from a constant of zeros.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 5, 5, 5 ), ( -3, 2, 5 ), ( 0, -3, 2 ) ){{$}}
// CHECK-NOT: {{.}}
#format3 = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32}>
func.func private @show_3x3xi32(%v6: tensor<3x3xi32>) -> () {
  %v7 = arith.constant 0 : index
  %v8 = arith.constant 0 : i32
  %v9 = vector.transfer_read %v6[%v7, %v7], %v8 : tensor<3x3xi32>, vector<3x3xi32>
  vector.print %v9 : vector<3x3xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[5, 5, 5], [-3, 2, 5], [0, -3, 2]]> : tensor<3x3xi32>
  %v1 = arith.constant dense<[[0, 0, 0], [0, 0, 0], [0, 0, 0]]> : tensor<3x3xi32>
  %v2 = arith.constant dense<[[0, 2, 5], [-1, -2, 1], [-2, -3, 2]]> : tensor<3x3xi32>
  %v4 = sparse_tensor.convert %v2 : tensor<3x3xi32> to tensor<3x3xi32, #format3>
  %v5 = linalg.matmul ins(%v1, %v4 : tensor<3x3xi32>, tensor<3x3xi32, #format3>) outs(%v0 : tensor<3x3xi32>) -> tensor<3x3xi32>
  func.call @show_3x3xi32(%v5) : (tensor<3x3xi32>) -> ()
  return
}
