// A slice that drops one of several unit axes, with steps other than 1.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( -55 ){{$}}
// CHECK-NOT: {{.}}
func.func private @show_1xi64(%v17: tensor<1xi64>) -> () {
  %v18 = arith.constant 0 : index
  %v19 = arith.constant 0 : i64
  %v20 = vector.transfer_read %v17[%v18], %v19 : tensor<1xi64>, vector<1xi64>
  vector.print %v20 : vector<1xi64>
  return
}
func.func @main() -> () {
  %v9 = tensor.generate  {
  ^bb0(%v0: index, %v1: index):
    %v2 = arith.index_cast %v0 : index to i64
    %v3 = arith.index_cast %v1 : index to i64
    %v4 = arith.constant 3 : i64
    %v5 = arith.muli %v2, %v4 : i64
    %v6 = arith.addi %v5, %v3 : i64
    %v7 = arith.muli %v6, %v4 : i64
    %v8 = arith.subi %v7, %v3 : i64
    tensor.yield %v8 : i64
  } : tensor<2x2xi64>
  %v10 = tensor.empty() : tensor<2x2xi64>
  %v11 = arith.constant 33 : i64
  %v12 = linalg.fill ins(%v11 : i64) outs(%v10 : tensor<2x2xi64>) -> tensor<2x2xi64>
  %v13 = tensor.extract_slice %v9[1, 1] [1, 1] [2, 1] : tensor<2x2xi64> to tensor<1xi64>
  %v14 = arith.constant -55 : i64
  %v15 = linalg.fill ins(%v14 : i64) outs(%v13 : tensor<1xi64>) -> tensor<1xi64>
  %v16 = tensor.insert_slice %v15 into %v9[1, 1] [1, 1] [2, 2] : tensor<1xi64> into tensor<2x2xi64>
  func.call @show_1xi64(%v15) : (tensor<1xi64>) -> ()
  return
}
