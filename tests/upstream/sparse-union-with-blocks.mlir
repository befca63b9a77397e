// The sparsifier crashes on the sum of a BSR matrix and a dense one. It should make loops of the
// op, or leave it.

// RUN: mlir-opt %s --linalg-generalize-named-ops --sparse-reinterpret-map -o levels.mlir
// RUN: not --crash mlir-opt levels.mlir --sparsification

!Dense = tensor<4x4xf32>
!Bsr = tensor<4x4xf32, #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed,
                   i mod 2 : dense, j mod 2 : dense)
}>>

func.func @add(%a: !Bsr, %b: !Dense, %out: !Dense) -> !Dense {
  %sum = linalg.add ins(%a, %b : !Bsr, !Dense) outs(%out : !Dense) -> !Dense
  return %sum : !Dense
}
