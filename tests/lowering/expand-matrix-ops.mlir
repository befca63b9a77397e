// RUN: %opt %s --expand-matrix-ops | FileCheck %s --implicit-check-not=mma

!A = !gpu.mma_matrix<16x16xf16, "AOp">
!B = !gpu.mma_matrix<16x16xf16, "BOp">
!C = !gpu.mma_matrix<16x16xf32, "COp">

// Each of the 32 lanes holds 8 elements of a matrix.
// CHECK-LABEL: func @product
func.func @product(%in: memref<16x16xf16>, %out: memref<16x16xf32>, %i: index, %x: f32) {
  // CHECK: vector<8xf16>
  %a = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 16 : index}
      : memref<16x16xf16> -> !A
  %b = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 16 : index}
      : memref<16x16xf16> -> !B
  // CHECK: vector.broadcast {{.*}} to vector<8xf32>
  %c = gpu.subgroup_mma_constant_matrix %x : !C
  // CHECK: call @__matrix_scratch
  // CHECK: call @__gpurunner_sync_lanes
  %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
  gpu.subgroup_mma_store_matrix %d, %out[%i, %i] {leadDimension = 16 : index}
      : !C, memref<16x16xf32>
  return
}
