// A store that turns the range check off must be in bounds.
// REQUIRES: cpu
// ARGS: --target gfx1100 --sanitize --grid 1 --block 5 --input 4xi32=0
// EXIT: 1

gpu.module @kernels {
  gpu.func @fill(%out: memref<4xi32>) kernel {
    %t = rocdl.workitem.id.x : i32
    // CHECK: :[[@LINE+1]]:5: error: out of bounds: 'amdgpu.raw_buffer_store' is at index [4] of a buffer of shape 4
    amdgpu.raw_buffer_store {boundsCheck = false} %t -> %out[%t] : i32 -> memref<4xi32>, i32
    gpu.return
  }
}
