// A conversion to a dense tensor is folded into the sparse product before it, which then adds to a
// dense tensor.empty. It should add to zeros.

// RUN: mlir-opt %s --linalg-generalize-named-ops --pre-sparsification-rewrite | FileCheck %s

!Dense = tensor<2x2xf32>
!Csr = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>

func.func @square(%a: !Csr) -> !Dense {
  // CHECK: %[[EMPTY:.*]] = tensor.empty() : tensor<2x2xf32>
  %empty = tensor.empty() : !Csr
  // CHECK: outs(%[[EMPTY]] :
  // CHECK: arith.addf
  %product = linalg.matmul ins(%a, %a : !Csr, !Csr) outs(%empty : !Csr) -> !Csr
  %dense = sparse_tensor.convert %product : !Csr to !Dense
  return %dense : !Dense
}
