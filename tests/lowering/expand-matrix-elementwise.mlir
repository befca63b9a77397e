// RUN: %opt %s --expand-matrix-elementwise --split-input-file --verify-diagnostics | FileCheck %s

!M = !gpu.mma_matrix<16x16xf32, "COp">

// CHECK-LABEL: func @difference
func.func @difference(%a: !M, %b: !M) -> !M {
  // CHECK: %[[SCALAR:.*]] = arith.constant -1.0
  // CHECK: %[[MINUS_ONE:.*]] = gpu.subgroup_mma_constant_matrix %[[SCALAR]]
  // CHECK: %[[NEGATED:.*]] = gpu.subgroup_mma_elementwise mulf %arg1, %[[MINUS_ONE]]
  // CHECK: %[[RESULT:.*]] = gpu.subgroup_mma_elementwise addf %arg0, %[[NEGATED]]
  %0 = gpu.subgroup_mma_elementwise subf %a, %b : (!M, !M) -> !M
  // CHECK-NEXT: gpu.subgroup_mma_elementwise divf %[[RESULT]], %arg1
  %1 = gpu.subgroup_mma_elementwise divf %0, %b : (!M, !M) -> !M
  return %1 : !M
}

// -----

!M = !gpu.mma_matrix<16x16xi32, "COp">

func.func @integers(%a: !M) {
  // expected-error @+1 {{the elementwise op 'addi' on matrices is not supported on NVIDIA GPUs}}
  %0 = gpu.subgroup_mma_elementwise addi %a, %a : (!M, !M) -> !M
  return
}
