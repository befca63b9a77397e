// The element-wise product of two matrices of blocks.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( 0, 0 ), ( 0, 0 ) ){{$}}
// CHECK-NOT: {{.}}
#format1 = #sparse_tensor.encoding<{map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense), crdWidth = 8}>
func.func private @show_2x2xf64(%v5: tensor<2x2xf64>) -> () {
  %v6 = arith.constant 0 : index
  %v7 = arith.constant 0.0 : f64
  %v8 = vector.transfer_read %v5[%v6, %v6], %v7 : tensor<2x2xf64>, vector<2x2xf64>
  %v9 = arith.fptosi %v8 : vector<2x2xf64> to vector<2x2xi32>
  vector.print %v9 : vector<2x2xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[0.0, 0.0], [0.0, 0.0]]> : tensor<2x2xf64>
  %v2 = sparse_tensor.convert %v0 : tensor<2x2xf64> to tensor<2x2xf64, #format1>
  %v3 = arith.mulf %v2, %v2 : tensor<2x2xf64, #format1>
  %v4 = sparse_tensor.convert %v3 : tensor<2x2xf64, #format1> to tensor<2x2xf64>
  func.call @show_2x2xf64(%v4) : (tensor<2x2xf64>) -> ()
  return
}
