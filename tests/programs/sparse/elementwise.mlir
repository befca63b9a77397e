// Ops of `arith` on sparse tensors, and on dense ones beside them.

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!Dense = tensor<2x3xf32>
!Csr = tensor<2x3xf32, #CSR>

func.func @show(%matrix: !Dense) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %all = vector.transfer_read %matrix[%c0, %c0], %zero : !Dense, vector<2x3xf32>
  vector.print %all : vector<2x3xf32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1.0, 0.0, 2.0], [0.0, 0.0, 0.0]]> : !Dense
  %b = arith.constant dense<[[0.0, 0.0, 3.0], [0.0, 4.0, 0.0]]> : !Dense
  %sparse_a = sparse_tensor.convert %a : !Dense to !Csr
  %sparse_b = sparse_tensor.convert %b : !Dense to !Csr

  // The sum has an entry wherever either has one.
  // CHECK: crd[1] : ( 0, 2, 1 )
  // CHECK-NEXT: values : ( 1, 5, 4 )
  %sum = arith.addf %sparse_a, %sparse_b : !Csr
  sparse_tensor.print %sum : !Csr

  // CHECK: ( ( 0, 0, 6 ), ( 0, 0, 0 ) )
  %product = arith.mulf %sparse_a, %sparse_b : !Csr
  %dense = sparse_tensor.convert %product : !Csr to !Dense
  call @show(%dense) : (!Dense) -> ()

  // CHECK: ( ( -1, 0, 4 ), ( 0, 0, 0 ) )
  %difference = arith.subf %dense, %a : !Dense
  call @show(%difference) : (!Dense) -> ()
  return
}
