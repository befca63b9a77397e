// The old output is a factor, so a missing entry gives zero.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( 18, 0, 0, 0 ){{$}}
// CHECK-NOT: {{.}}
#format1 = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func private @show_4xi32(%v10: tensor<4xi32>) -> () {
  %v11 = arith.constant 0 : index
  %v12 = arith.constant 0 : i32
  %v13 = vector.transfer_read %v10[%v11], %v12 : tensor<4xi32>, vector<4xi32>
  vector.print %v13 : vector<4xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[2, 0, 0, 0]> : tensor<4xi32>
  %v2 = sparse_tensor.convert %v0 : tensor<4xi32> to tensor<4xi32, #format1>
  %v3 = arith.constant dense<[-3, 3, 2, 2]> : tensor<4xi32>
  %v9 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%v2, %v3 : tensor<4xi32, #format1>, tensor<4xi32>) outs(%v3 : tensor<4xi32>) {
  ^bb0(%v4: i32, %v5: i32, %v6: i32):
    %v7 = arith.muli %v4, %v5 : i32
    %v8 = arith.muli %v6, %v7 : i32
    linalg.yield %v8 : i32
  } -> (tensor<4xi32>)
  func.call @show_4xi32(%v9) : (tensor<4xi32>) -> ()
  return
}
