// One matrix is an op's input and its output, under different maps.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 18, -18, -4, -45 ), ( -18, -45, -45, -46 ), ( 48, 27, -28, 20 ), ( -9, 12, -75, -45 ) ){{$}}
// CHECK-NOT: {{.}}
#format1 = #sparse_tensor.encoding<{map = (i, j) -> (j : compressed, i : compressed)}>
func.func private @show_4x4xf32(%v14: tensor<4x4xf32>) -> () {
  %v15 = arith.constant 0 : index
  %v16 = arith.constant 0.0 : f32
  %v17 = vector.transfer_read %v14[%v15, %v15], %v16 : tensor<4x4xf32>, vector<4x4xf32>
  %v18 = arith.fptosi %v17 : vector<4x4xf32> to vector<4x4xi32>
  vector.print %v18 : vector<4x4xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[0.0, 0.0, 5.0, 0.0], [0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 2.0, 2.0], [0.0, 0.0, 0.0, 0.0]]> : tensor<4x4xf32>
  %v2 = sparse_tensor.convert %v0 : tensor<4x4xf32> to tensor<4x4xf32, #format1>
  %v3 = arith.constant dense<[[-2.0, 2.0, 1.0, 5.0], [2.0, 5.0, 5.0, 5.0], [-2.0, -3.0, 2.0, -2.0], [1.0, -2.0, 5.0, 5.0]]> : tensor<4x4xf32>
  %v12 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%v2, %v3 : tensor<4x4xf32, #format1>, tensor<4x4xf32>) outs(%v2 : tensor<4x4xf32, #format1>) {
  ^bb0(%v4: f32, %v5: f32, %v6: f32):
    %v7 = arith.constant 3.0 : f32
    %v8 = arith.addf %v4, %v7 : f32
    %v9 = arith.mulf %v8, %v7 : f32
    %v10 = arith.mulf %v5, %v9 : f32
    %v11 = arith.subf %v6, %v10 : f32
    linalg.yield %v11 : f32
  } -> (tensor<4x4xf32, #format1>)
  %v13 = sparse_tensor.convert %v12 : tensor<4x4xf32, #format1> to tensor<4x4xf32>
  func.call @show_4x4xf32(%v13) : (tensor<4x4xf32>) -> ()
  return
}
