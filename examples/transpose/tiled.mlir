// Transposes a matrix of N x N. A block of 32x8 threads reads a tile of 32x32 by rows, keeps it in
// workgroup memory with ROW elements to a row, and writes its columns as rows of the result.
//
// ARGS: -D N=64 -D ROW=33 --grid 2,2 --block 32,8 --input iota --input 0 --output arg1:-
// CHECK: 64x64xf32=0,64,128,{{.*}},4032,1,65,{{.*}},4031,4095
// ANALYZE: --max workgroup=1x --max global=1x

!Matrix = memref<${N}x${N}xf32>
!Tile = memref<32x${ROW}xf32, #gpu.address_space<workgroup>>
#place = affine_map<(block, thread) -> (block * 32 + thread)>

gpu.module @kernels {
  gpu.func @tiled(%in: !Matrix, %out: !Matrix) workgroup(%tile: !Tile) kernel {
    %x = gpu.thread_id x
    %first = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    affine.for %step = 0 to 32 step 8 {
      %y = arith.addi %first, %step : index
      %i = affine.apply #place(%by, %y)
      %j = affine.apply #place(%bx, %x)
      %value = memref.load %in[%i, %j] : !Matrix
      memref.store %value, %tile[%y, %x] : !Tile
    }
    gpu.barrier
    affine.for %step = 0 to 32 step 8 {
      %y = arith.addi %first, %step : index
      %i = affine.apply #place(%bx, %y)
      %j = affine.apply #place(%by, %x)
      %value = memref.load %tile[%x, %y] : !Tile
      memref.store %value, %out[%i, %j] : !Matrix
    }
    gpu.return
  }
}
