// A while loop yields a constant, and writes to what it carries.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 97, 146 ), ( 219, 316 ) ){{$}}
// CHECK-NOT: {{.}}
func.func private @show_2x2xi32(%v28: tensor<2x2xi32>) -> () {
  %v29 = arith.constant 0 : index
  %v30 = arith.constant 0 : i32
  %v31 = vector.transfer_read %v28[%v29, %v29], %v30 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %v31 : vector<2x2xi32>
  return
}
func.func @main() -> () {
  %v1 = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %v2 = tensor.extract_slice %v1[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> to tensor<2x2xi32>
  %v3 = linalg.matmul ins(%v1, %v1 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%v2 : tensor<2x2xi32>) -> tensor<2x2xi32>
  %v4 = arith.constant 2 : index
  %v24 = arith.constant 0 : index
  %v25, %v26, %v27 = scf.while (%v5 = %v24, %v6 = %v3, %v7 = %v3) : (index, tensor<2x2xi32>, tensor<2x2xi32>) -> (index, tensor<2x2xi32>, tensor<2x2xi32>) {
    %v16 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%v3, %v3 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%v7 : tensor<2x2xi32>) {
    ^bb0(%v8: i32, %v9: i32, %v10: i32):
      %v11 = arith.constant 3 : i32
      %v12 = arith.muli %v8, %v11 : i32
      %v13 = arith.addi %v12, %v9 : i32
      %v14 = arith.muli %v13, %v11 : i32
      %v15 = arith.addi %v14, %v10 : i32
      linalg.yield %v15 : i32
    } -> (tensor<2x2xi32>)
    %v17 = arith.cmpi slt, %v5, %v4 : index
    scf.condition(%v17) %v5, %v3, %v16 : index, tensor<2x2xi32>, tensor<2x2xi32>
  } do {
  ^bb0(%v18: index, %v19: tensor<2x2xi32>, %v20: tensor<2x2xi32>):
    %v21 = arith.constant 1 : index
    %v22 = arith.addi %v18, %v21 : index
    %v23 = tensor.extract_slice %v19[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> to tensor<2x2xi32>
    scf.yield %v22, %v23, %v1 : index, tensor<2x2xi32>, tensor<2x2xi32>
  }
  func.call @show_2x2xi32(%v27) : (tensor<2x2xi32>) -> ()
  return
}
