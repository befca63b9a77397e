// A masked write of a whole tensor leaves the other elements.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( -45, -68, -65, -62 ){{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_4xi32(%v16: tensor<4xi32>) -> () {
  %v17 = arith.constant 0 : index
  %v18 = arith.constant 0 : i32
  %v19 = vector.transfer_read %v16[%v17], %v18 : tensor<4xi32>, vector<4xi32>
  vector.print %v19 : vector<4xi32>
  return
}
func.func @main() -> () {
  %v6 = tensor.generate  {
  ^bb0(%v0: index):
    %v1 = arith.index_cast %v0 : index to i32
    %v2 = arith.constant 71 : i32
    %v3 = arith.constant 3 : i32
    %v4 = arith.muli %v1, %v3 : i32
    %v5 = arith.subi %v4, %v2 : i32
    tensor.yield %v5 : i32
  } : tensor<4xi32>
  %v7 = tensor.empty() : tensor<4xi32>
  %v8 = arith.constant -45 : i32
  %v9 = linalg.fill ins(%v8 : i32) outs(%v7 : tensor<4xi32>) -> tensor<4xi32>
  %v10 = arith.constant 0 : index
  %v11 = arith.constant 1 : index
  %v12 = func.call @opaque(%v11) : (index) -> index
  %v13 = vector.create_mask %v12 : vector<4xi1>
  %v14 = vector.transfer_read %v9[%v10], %v8 {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %v15 = vector.transfer_write %v14, %v6[%v10], %v13 {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  func.call @show_4xi32(%v15) : (tensor<4xi32>) -> ()
  return
}
