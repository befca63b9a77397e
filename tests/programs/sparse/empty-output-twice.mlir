// Two ops that start from one empty sparse tensor do not see each other's entries.

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!Dense = tensor<2x3xi32>
!Csr = tensor<2x3xi32, #CSR>

func.func @show(%s: !Csr) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %d = sparse_tensor.convert %s : !Csr to !Dense
  %v = vector.transfer_read %d[%c0, %c0], %none : !Dense, vector<2x3xi32>
  vector.print %v : vector<2x3xi32>
  return
}

func.func @main() {
  %full = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !Dense
  %few = arith.constant dense<[[0, 2, 0], [0, 0, 3]]> : !Dense
  %a = sparse_tensor.convert %full : !Dense to !Csr
  %b = sparse_tensor.convert %few : !Dense to !Csr
  %empty = tensor.empty() : !Csr

  // CHECK: ( ( 2, 4, 6 ), ( 8, 10, 12 ) )
  %sum = linalg.add ins(%a, %a : !Csr, !Csr) outs(%empty : !Csr) -> !Csr
  call @show(%sum) : (!Csr) -> ()

  // CHECK-NEXT: ( ( 0, 4, 0 ), ( 0, 0, 18 ) )
  %product = linalg.mul ins(%a, %b : !Csr, !Csr) outs(%empty : !Csr) -> !Csr
  call @show(%product) : (!Csr) -> ()
  return
}
