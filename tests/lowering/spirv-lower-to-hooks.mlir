// RUN: %opt %s --spirv-lower-to-hooks | FileCheck %s --implicit-check-not=gpu.

// CHECK-LABEL: func @ids
func.func @ids() -> (index, index, index, index) {
  // CHECK: call @__spirv_thread_id(%c1_i32)
  %0 = gpu.thread_id y
  // CHECK: call @__spirv_block_id(%c2_i32)
  %1 = gpu.block_id z
  // CHECK: call @__spirv_block_size(%c0_i32)
  %2 = gpu.block_dim x
  // CHECK: call @__spirv_grid_size(%c1_i32
  %3 = gpu.grid_dim y
  // CHECK: call @__spirv_barrier()
  gpu.barrier
  return %0, %1, %2, %3 : index, index, index, index
}
