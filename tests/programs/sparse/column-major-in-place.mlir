// An op on a column-major matrix that uses its own indices.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 5, -2, -2 ), ( 5, -2, 5 ), ( 1, -3, -1 ), ( 5, -2, 1 ) ){{$}}
// CHECK-NEXT: {{^}}( ( 25, 4, 4 ), ( 20, 6, 20 ), ( -1, 15, 3 ), ( 10, 10, -2 ) ){{$}}
// CHECK-NOT: {{.}}
#format1 = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed), crdWidth = 8}>
func.func private @show_4x3xi32(%v18: tensor<4x3xi32>) -> () {
  %v19 = arith.constant 0 : index
  %v20 = arith.constant 0 : i32
  %v21 = vector.transfer_read %v18[%v19, %v19], %v20 : tensor<4x3xi32>, vector<4x3xi32>
  vector.print %v21 : vector<4x3xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[5, -2, -2], [5, -2, 5], [1, -3, -1], [5, -2, 1]]> : tensor<4x3xi32>
  %v2 = sparse_tensor.convert %v0 : tensor<4x3xi32> to tensor<4x3xi32, #format1>
  %v11 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%v2, %v2 : tensor<4x3xi32, #format1>, tensor<4x3xi32, #format1>) outs(%v2 : tensor<4x3xi32, #format1>) {
  ^bb0(%v3: i32, %v4: i32, %v5: i32):
    %v6 = linalg.index 0 : index
    %v7 = arith.index_cast %v6 : index to i32
    %v8 = arith.maxsi %v3, %v4 : i32
    %v9 = arith.subi %v8, %v7 : i32
    %v10 = arith.muli %v9, %v5 : i32
    linalg.yield %v10 : i32
  } -> (tensor<4x3xi32, #format1>)
  %v12 = sparse_tensor.convert %v2 : tensor<4x3xi32, #format1> to tensor<4x3xi32>
  func.call @show_4x3xi32(%v12) : (tensor<4x3xi32>) -> ()
  %v17 = sparse_tensor.convert %v11 : tensor<4x3xi32, #format1> to tensor<4x3xi32>
  func.call @show_4x3xi32(%v17) : (tensor<4x3xi32>) -> ()
  return
}
