// A product of two sparse matrices has a workspace, which each trip of the loop makes anew.

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!Dense = tensor<2x2xi32>
!Csr = tensor<2x2xi32, #CSR>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %values = arith.constant dense<[[1, 1], [1, 0]]> : !Dense
  %step = sparse_tensor.convert %values : !Dense to !Csr
  %power = scf.for %i = %c0 to %c4 step %c1 iter_args(%so_far = %step) -> !Csr {
    %empty = tensor.empty() : !Csr
    %next = linalg.matmul ins(%so_far, %step : !Csr, !Csr) outs(%empty : !Csr) -> !Csr
    scf.yield %next : !Csr
  }
  %dense = sparse_tensor.convert %power : !Csr to !Dense
  %none = arith.constant -1 : i32
  %result = vector.transfer_read %dense[%c0, %c0], %none : !Dense, vector<2x2xi32>
  // CHECK: ( ( 8, 5 ), ( 5, 3 ) )
  vector.print %result : vector<2x2xi32>
  return
}
