// Putting the copy of a column-major tensor in terms of levels drops its source, which is invalid
// IR. It should copy the source's levels.

// RUN: mlir-opt %s --sparse-reinterpret-map --verify-diagnostics

!Csc = tensor<2x3xf32, #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>>

func.func @copy(%a: !Csc) -> !Csc {
  // expected-error @+1 {{operandSegmentSizes}}
  %copy = bufferization.alloc_tensor() copy(%a) : !Csc
  return %copy : !Csc
}
