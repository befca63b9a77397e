// A block of 32x8 threads transposes a tile of 32x32 elements of TYPE. The tile's rows have ROW
// elements, and the bits of a row's number that are set in SWIZZLE are XORed into its columns.

!Matrix = memref<128x128x${TYPE}>
!Tile = memref<32x${ROW}x${TYPE}, #gpu.address_space<workgroup>>

gpu.module @kernels {
  func.func @swizzle(%row: index, %column: index) -> index {
    %mask = arith.constant ${SWIZZLE} : index
    %bits = arith.andi %row, %mask : index
    %swizzled = arith.xori %column, %bits : index
    return %swizzled : index
  }

  gpu.func @transpose(%in: !Matrix, %out: !Matrix) workgroup(%tile: !Tile) kernel {
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    affine.for %step = 0 to 32 step 8 {
      %y = arith.addi %ty, %step : index
      %i = affine.apply affine_map<(b, y) -> (b * 32 + y)>(%by, %y)
      %j = affine.apply affine_map<(b, x) -> (b * 32 + x)>(%bx, %tx)
      %column = func.call @swizzle(%y, %tx) : (index, index) -> index
      %value = memref.load %in[%i, %j] : !Matrix
      memref.store %value, %tile[%y, %column] : !Tile
    }
    gpu.barrier
    affine.for %step = 0 to 32 step 8 {
      %y = arith.addi %ty, %step : index
      %i = affine.apply affine_map<(b, y) -> (b * 32 + y)>(%bx, %y)
      %j = affine.apply affine_map<(b, x) -> (b * 32 + x)>(%by, %tx)
      %column = func.call @swizzle(%tx, %y) : (index, index) -> index
      %value = memref.load %tile[%tx, %column] : !Tile
      memref.store %value, %out[%i, %j] : !Matrix
    }
    gpu.return
  }
}
