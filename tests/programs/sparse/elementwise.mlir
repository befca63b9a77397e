// Ops of `arith` on sparse tensors, and on dense ones beside them.

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!Dense = tensor<2x3xf32>
!Csr = tensor<2x3xf32, #CSR>
!Csc = tensor<2x3xf32, #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>>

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

  // An op that does not keep zeros is done before its result is made sparse.
  // CHECK: values : ( 2, 1, 4, 1, 1, 1 )
  %powers = math.exp2 %a : !Dense
  %full = sparse_tensor.convert %powers : !Dense to !Csr
  sparse_tensor.print %full : !Csr

  // A sum in an order that its operands cannot give is right if it is only converted.
  // CHECK: ( ( 1, 0, 5 ), ( 0, 4, 0 ) )
  %empty = tensor.empty() : !Csc
  %columns = linalg.add ins(%sparse_a, %sparse_b : !Csr, !Csr) outs(%empty : !Csc) -> !Csc
  %plain = sparse_tensor.convert %columns : !Csc to !Dense
  call @show(%plain) : (!Dense) -> ()
  return
}
