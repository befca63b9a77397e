// A 3x3 box filter in blocks of 16x16 threads, which first stage their pixels and a border of one.

!In = memref<66x66xf32>
!Out = memref<64x64xf32>
!Tile = memref<18x18xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @halo(%in: !In, %out: !Out) workgroup(%tile: !Tile) kernel {
    %c256 = arith.constant 256 : index
    %c324 = arith.constant 324 : index
    %zero = arith.constant 0.0 : f32
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %thread = affine.linearize_index [%ty, %tx] by (16, 16) : index
    scf.for %pixel = %thread to %c324 step %c256 {
      %y, %x = affine.delinearize_index %pixel into (18, 18) : index, index
      %i = affine.apply affine_map<(b, y) -> (b * 16 + y)>(%by, %y)
      %j = affine.apply affine_map<(b, x) -> (b * 16 + x)>(%bx, %x)
      %value = memref.load %in[%i, %j] : !In
      memref.store %value, %tile[%y, %x] : !Tile
    }
    gpu.barrier
    %total = affine.for %u = 0 to 3 iter_args(%before = %zero) -> f32 {
      %after = affine.for %v = 0 to 3 iter_args(%sum = %before) -> f32 {
        %y = arith.addi %ty, %u : index
        %x = arith.addi %tx, %v : index
        %value = memref.load %tile[%y, %x] : !Tile
        %next = arith.addf %sum, %value : f32
        affine.yield %next : f32
      }
      affine.yield %after : f32
    }
    %i = gpu.global_id y
    %j = gpu.global_id x
    memref.store %total, %out[%i, %j] : !Out
    gpu.return
  }
}
