// A conversion to a sparse tensor is folded into an op on dense tensors that cannot fill one, and
// the sparsifier crashes. The conversion should stay.

// RUN: mlir-opt %s --linalg-generalize-named-ops --pre-sparsification-rewrite -o folded.mlir
// RUN: not --crash mlir-opt folded.mlir --sparsifier=enable-runtime-library=false

!Dense = tensor<2x2xf32>
!Csr = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>

func.func @powers(%a: !Dense) -> !Csr {
  %empty = tensor.empty() : !Dense
  %powers = linalg.exp ins(%a : !Dense) outs(%empty : !Dense) -> !Dense
  %sparse = sparse_tensor.convert %powers : !Dense to !Csr
  return %sparse : !Csr
}
