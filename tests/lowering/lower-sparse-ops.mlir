// RUN: %opt %s --lower-host-gpu-ops | FileCheck %s

// CHECK-LABEL: func @product
// CHECK-SAME: %[[A:[^:]*]]: index
func.func @product(%a: !gpu.sparse.spmat_handle, %x: memref<4xf32>, %size: index, %room: memref<?xi8>) -> index {
  // CHECK: %[[TOKEN:.*]] = call @gpurunnerNewToken()
  // CHECK: call @gpurunnerSparseCreate(
  %dense, %t0 = gpu.create_dn_tensor async %x, %size : index into memref<4xf32>
  %bytes, %t1 = gpu.spmv_buffer_size async [%t0] %a, %dense, %dense into f32
  // CHECK: call @gpurunnerSparseMultiply(%[[TOKEN]],
  %t2 = gpu.spmv async [%t1] %a, %dense, %dense, %room : memref<?xi8> into f32
  // CHECK: %[[ID:.*]] = arith.index_castui %[[A]]
  // CHECK-NEXT: call @gpurunnerSparseDestroy(%[[ID]])
  gpu.destroy_sp_mat %a
  // CHECK: return %c16
  return %bytes : index
}
