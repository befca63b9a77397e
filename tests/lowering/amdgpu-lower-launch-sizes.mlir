// RUN: %opt %s --amdgpu-lower-launch-sizes | FileCheck %s --implicit-check-not=_dim

// CHECK-LABEL: func @sizes
func.func @sizes() -> (index, index, index) {
  // CHECK: call @__amdgpu_block_size(%c1_i32)
  %0 = gpu.block_dim y
  // CHECK: call @__amdgpu_grid_size(%c2_i32)
  %1 = gpu.grid_dim z
  // CHECK: gpu.thread_id x
  %2 = gpu.thread_id x
  return %0, %1, %2 : index, index, index
}
