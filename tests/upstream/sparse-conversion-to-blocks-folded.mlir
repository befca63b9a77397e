// A conversion to BSR is folded into an op on CSR that cannot fill blocks, and the sparsifier
// refuses the result. The conversion should stay.

// RUN: mlir-opt %s --linalg-generalize-named-ops --pre-sparsification-rewrite -o folded.mlir
// RUN: not mlir-opt folded.mlir --sparsifier=enable-runtime-library=false 2>&1 | FileCheck %s

// CHECK: builtin.unrealized_conversion_cast

!Csr = tensor<4x4xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>
!Bsr = tensor<4x4xf32, #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed,
                   i mod 2 : dense, j mod 2 : dense)
}>>

func.func @negate(%a: !Csr) -> !Bsr {
  %empty = tensor.empty() : !Csr
  %negated = linalg.negf ins(%a : !Csr) outs(%empty : !Csr) -> !Csr
  %blocks = sparse_tensor.convert %negated : !Csr to !Bsr
  return %blocks : !Bsr
}
