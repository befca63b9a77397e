// RUN: %opt %s --sparse-generalize --densify-unproved=warn --verify-diagnostics | FileCheck %s

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!S = tensor<8xf32, #S>
!D = tensor<8xf32>

// CHECK-LABEL: func @keeps_zeros
// CHECK-NEXT: linalg.generic {{.*}} ins(%arg0 :
func.func @keeps_zeros(%a: !S, %out: !D) -> !D {
  %0 = linalg.abs ins(%a : !S) outs(%out : !D) -> !D
  return %0 : !D
}

// CHECK-LABEL: func @changes_zeros
// CHECK-NEXT: %[[DENSE:.*]] = sparse_tensor.convert %arg0 {{.*}} to tensor<8xf32>
// CHECK-NEXT: linalg.generic {{.*}} ins(%[[DENSE]] :
func.func @changes_zeros(%a: !S, %out: !D) -> !D {
  // expected-warning @+1 {{runs on the host, because it cannot skip zeros}}
  %0 = linalg.exp ins(%a : !S) outs(%out : !D) -> !D
  return %0 : !D
}
