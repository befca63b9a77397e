// Fusing a product with the sparse op that samples it crashes if the result is dense and the
// product starts from a constant, and not from a copy. It should fuse the two, or leave them.

// RUN: mlir-opt %s --linalg-generalize-named-ops -o generic.mlir
// RUN: not --crash mlir-opt generic.mlir --pre-sparsification-rewrite

!Dense = tensor<2x2xf32>
!Csr = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>

func.func @sample(%samples: !Csr, %a: !Dense) -> !Dense {
  %zeros = arith.constant dense<0.0> : !Dense
  %product = linalg.matmul ins(%a, %a : !Dense, !Dense) outs(%zeros : !Dense) -> !Dense
  %empty = bufferization.alloc_tensor() : !Dense
  %sampled = linalg.mul ins(%samples, %product : !Csr, !Dense) outs(%empty : !Dense) -> !Dense
  return %sampled : !Dense
}
