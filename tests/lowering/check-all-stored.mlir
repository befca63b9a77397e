// RUN: %opt %s --check-all-stored --verify-diagnostics

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

func.func @ops(%a: tensor<?xf32, #S>, %dense: tensor<8xf32>, %i: index) {
  %0 = tensor.dim %a, %i : tensor<?xf32, #S>
  %1 = tensor.extract %dense[%i] : tensor<8xf32>
  // expected-error @+1 {{MLIR's sparsifier lacks 'tensor.extract'}}
  %2 = tensor.extract %a[%i] : tensor<?xf32, #S>
  return
}
