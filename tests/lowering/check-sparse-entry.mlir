// RUN: %opt %s --check-sparse-entry --verify-diagnostics
// RUN: not %opt %s --check-sparse-entry=entry=returns 2>&1 | FileCheck %s
// RUN: %opt %s --check-sparse-entry=entry=dense

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

// expected-error @+1 {{the entry point cannot take or return a sparse tensor}}
func.func @main(%a: tensor<8xf32, #S>) {
  return
}

// CHECK: :[[@LINE+1]]:1: error: the entry point cannot take or return a sparse tensor
func.func @returns() -> tensor<8xf32, #S> {
  %0 = tensor.empty() : tensor<8xf32, #S>
  return %0 : tensor<8xf32, #S>
}

func.func @dense(%a: tensor<8xf32>) {
  return
}
