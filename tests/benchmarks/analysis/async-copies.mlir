// Each of a block's 128 threads sums 16 elements of a row. They get there by cp.async, in pieces of
// WIDTH elements, through a tile with rows of ROW.

!Matrix = memref<512x64xf32>
!Tile = memref<128x${ROW}xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @async_copies(%in: !Matrix, %sums: memref<512xf32>) workgroup(%tile: !Tile) kernel {
    %zero = arith.constant 0.0 : f32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    affine.for %step = 0 to affine_map<() -> (16 floordiv ${WIDTH})>() {
      %element = affine.apply affine_map<(s, t) -> ((s * 128 + t) * ${WIDTH})>(%step, %thread)
      %y, %x = affine.delinearize_index %element into (128, 16) : index, index
      %row = affine.linearize_index [%block, %y] by (128) : index
      %copy = nvgpu.device_async_copy %in[%row, %x], %tile[%y, %x], ${WIDTH} : !Matrix to !Tile
    }
    %group = nvgpu.device_async_create_group
    nvgpu.device_async_wait %group
    gpu.barrier
    %total = affine.for %x = 0 to 16 iter_args(%sum = %zero) -> f32 {
      %value = memref.load %tile[%thread, %x] : !Tile
      %next = arith.addf %sum, %value : f32
      affine.yield %next : f32
    }
    %i = gpu.global_id x
    memref.store %total, %sums[%i] : memref<512xf32>
    gpu.return
  }
}
