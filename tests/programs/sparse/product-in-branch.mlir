// A product within a branch.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 0, 0, 0 ), ( 0, 0, 0 ), ( 0, 0, 0 ), ( 0, 0, 0 ) ){{$}}
// CHECK-NOT: {{.}}
#format1 = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_4x3xf32(%v11: tensor<4x3xf32>) -> () {
  %v12 = arith.constant 0 : index
  %v13 = arith.constant 0.0 : f32
  %v14 = vector.transfer_read %v11[%v12, %v12], %v13 : tensor<4x3xf32>, vector<4x3xf32>
  %v15 = arith.fptosi %v14 : vector<4x3xf32> to vector<4x3xi32>
  vector.print %v15 : vector<4x3xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]]> : tensor<4x3xf32>
  %v2 = sparse_tensor.convert %v0 : tensor<4x3xf32> to tensor<4x3xf32, #format1>
  %v3 = arith.constant dense<[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]> : tensor<4x4xf32>
  %v5 = arith.constant 1 : index
  %v6 = func.call @opaque(%v5) : (index) -> index
  %v7 = arith.constant 0 : index
  %v8 = arith.cmpi ne, %v6, %v7 : index
  %v9 = scf.if %v8 -> (tensor<4x3xf32, #format1>) {
    %v4 = linalg.matmul ins(%v3, %v2 : tensor<4x4xf32>, tensor<4x3xf32, #format1>) outs(%v2 : tensor<4x3xf32, #format1>) -> tensor<4x3xf32, #format1>
    scf.yield %v4 : tensor<4x3xf32, #format1>
  } else {
    scf.yield %v2 : tensor<4x3xf32, #format1>
  }
  %v10 = sparse_tensor.convert %v9 : tensor<4x3xf32, #format1> to tensor<4x3xf32>
  func.call @show_4x3xf32(%v10) : (tensor<4x3xf32>) -> ()
  return
}
