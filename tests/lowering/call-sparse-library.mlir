// RUN: %opt %s --sparse-generalize --call-sparse-library --verify-diagnostics | FileCheck %s

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

// CHECK-LABEL: func @floats
// CHECK: gpu.create_csr
// CHECK: gpu.spmv async
// CHECK-NOT: linalg.
func.func @floats(%a: tensor<4x4xf32, #CSR>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.matvec ins(%a, %x : tensor<4x4xf32, #CSR>, tensor<4xf32>)
      outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @integers
// CHECK-NEXT: linalg.generic
func.func @integers(%a: tensor<4x4xi32, #CSR>, %x: tensor<4xi32>) -> tensor<4xi32> {
  // expected-warning @+1 {{because cuSPARSE is used only for f16, bf16, f32 and f64}}
  %0 = linalg.matvec ins(%a, %x : tensor<4x4xi32, #CSR>, tensor<4xi32>)
      outs(%x : tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
