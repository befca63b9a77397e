// A loop starts from a column-major matrix that it also reads.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 6, 0, 0, 0 ), ( 2, 0, 0, 0 ), ( 3, 0, 0, 2 ), ( 3, 0, 0, 1 ), ( 1, 3, 0, 0 ) ){{$}}
// CHECK-NOT: {{.}}
#format2 = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_5x4xi32(%v19: tensor<5x4xi32>) -> () {
  %v20 = arith.constant 0 : index
  %v21 = arith.constant 0 : i32
  %v22 = vector.transfer_read %v19[%v20, %v20], %v21 : tensor<5x4xi32>, vector<5x4xi32>
  vector.print %v22 : vector<5x4xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[1, -2, -3, -1]> : tensor<4xi32>
  %v1 = arith.constant dense<[[5, -3, 0, 0], [1, 1, -2, -3], [2, 0, 0, 3], [2, 0, 0, 2], [0, 5, -1, 0]]> : tensor<5x4xi32>
  %v3 = sparse_tensor.convert %v1 : tensor<5x4xi32> to tensor<5x4xi32, #format2>
  %v4 = arith.constant dense<[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]> : tensor<5x4xi32>
  %v14 = arith.constant 1 : index
  %v15 = func.call @opaque(%v14) : (index) -> index
  %v16 = arith.constant 0 : index
  %v17 = scf.for %v5 = %v16 to %v15 step %v14 iter_args(%v6 = %v3) -> (tensor<5x4xi32, #format2>) {
    %v13 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%v0, %v3, %v4 : tensor<4xi32>, tensor<5x4xi32, #format2>, tensor<5x4xi32>) outs(%v6 : tensor<5x4xi32, #format2>) {
    ^bb0(%v7: i32, %v8: i32, %v9: i32, %v10: i32):
      %v11 = arith.addi %v8, %v7 : i32
      %v12 = arith.maxsi %v11, %v9 : i32
      linalg.yield %v12 : i32
    } -> (tensor<5x4xi32, #format2>)
    scf.yield %v13 : tensor<5x4xi32, #format2>
  }
  %v18 = sparse_tensor.convert %v17 : tensor<5x4xi32, #format2> to tensor<5x4xi32>
  func.call @show_5x4xi32(%v18) : (tensor<5x4xi32>) -> ()
  return
}
