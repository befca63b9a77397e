// RUN: %opt %s --sparse-generalize --sparse-reinterpret-map --sparsify-on-host \
// RUN:   | FileCheck %s --check-prefix=HOST --implicit-check-not=linalg.yield \
// RUN:   --implicit-check-not=scf.parallel
// RUN: %opt %s --sparse-generalize --sparse-reinterpret-map --sparsify-in-parallel \
// RUN:   --verify-diagnostics | FileCheck %s

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!S = tensor<4x4xf32, #CSR>
!V = tensor<4xf32>

// HOST-LABEL: func @rows
// HOST: sparse_tensor.positions
// HOST-COUNT-2: scf.for
// CHECK-LABEL: func @rows
// CHECK: scf.parallel
// CHECK: scf.for
func.func @rows(%a: !S, %x: !V) -> !V {
  %y = bufferization.alloc_tensor() copy(%x) : !V
  %0 = linalg.matvec ins(%a, %x : !S, !V) outs(%y : !V) -> !V
  return %0 : !V
}

// HOST-LABEL: func @sum
// HOST-COUNT-2: scf.for
// CHECK-LABEL: func @sum
// CHECK-NEXT: linalg.generic
func.func @sum(%a: !S, %start: tensor<f32>) -> tensor<f32> {
  // expected-warning @+1 {{because the order of its storage puts a reduction outermost}}
  %0 = linalg.reduce {arith.addf} ins(%a : !S) outs(%start : tensor<f32>) dimensions = [0, 1]
  return %0 : tensor<f32>
}
