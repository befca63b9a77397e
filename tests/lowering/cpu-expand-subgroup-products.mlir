// RUN: %opt %s --cpu-expand-subgroup-products --expand-matrix-ops | FileCheck %s \
// RUN:   --implicit-check-not=mma_matrix --implicit-check-not=__matrix_scratch

!A = !gpu.mma_matrix<16x16xf16, "AOp">
!B = !gpu.mma_matrix<16x16xf16, "BOp">
!C = !gpu.mma_matrix<16x16xf32, "COp">

// CHECK-LABEL: func @product
func.func @product(%a: !A, %b: !B, %c: !C) -> !C {
  // CHECK: call @gpurunnerEmulateMultiply
  // CHECK: llvm.load {{.*}} -> vector<8xf32>
  %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
  return %d : !C
}
