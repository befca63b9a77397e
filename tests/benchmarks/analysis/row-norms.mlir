// A block of 64 threads copies 64 rows of 40 doubles, and each thread then normalises one.

!Rows = memref<256x40xf64>
!Tile = memref<64x40xf64, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @row_norms(%rows: !Rows) workgroup(%tile: !Tile) kernel {
    %zero = arith.constant 0.0 : f64
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %own = gpu.global_id x
    affine.for %first = 0 to 2560 step 64 {
      %i = affine.apply affine_map<(t, f) -> ((t + f) floordiv 40)>(%thread, %first)
      %j = affine.apply affine_map<(t, f) -> ((t + f) mod 40)>(%thread, %first)
      %row = affine.apply affine_map<(b, i) -> (b * 64 + i)>(%block, %i)
      %value = memref.load %rows[%row, %j] : !Rows
      memref.store %value, %tile[%i, %j] : !Tile
    }
    gpu.barrier
    %squares = affine.for %j = 0 to 40 iter_args(%sum = %zero) -> f64 {
      %value = memref.load %tile[%thread, %j] : !Tile
      %next = math.fma %value, %value, %sum : f64
      affine.yield %next : f64
    }
    affine.for %j = 0 to 40 {
      %value = memref.load %tile[%thread, %j] : !Tile
      %scaled = arith.mulf %value, %squares : f64
      memref.store %scaled, %rows[%own, %j] : !Rows
    }
    gpu.return
  }
}
