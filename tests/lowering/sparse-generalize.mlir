// RUN: %opt %s --sparse-generalize | FileCheck %s

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!S = tensor<4x4xf32, #CSR>
!D = tensor<4x4xf32>

// CHECK-LABEL: func @dense
// CHECK-NEXT: linalg.matmul
func.func @dense(%a: !D) -> !D {
  %0 = linalg.matmul ins(%a, %a : !D, !D) outs(%a : !D) -> !D
  return %0 : !D
}

// The dense product is to fuse with the op that samples it.
// CHECK-LABEL: func @sampled
// CHECK-NEXT: %[[PRODUCT:.*]] = linalg.generic
// CHECK: linalg.generic {{.*}} ins(%arg0, %[[PRODUCT]] :
func.func @sampled(%s: !S, %a: !D) -> !D {
  %0 = linalg.matmul ins(%a, %a : !D, !D) outs(%a : !D) -> !D
  %1 = linalg.mul ins(%s, %0 : !S, !D) outs(%a : !D) -> !D
  return %1 : !D
}
