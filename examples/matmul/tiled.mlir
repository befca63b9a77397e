// C = A * B, through tiles in workgroup memory. This is the second step of docs/tuning.md. A block
// has TILE x TILE threads, and N must be a multiple of TILE.
//
// ARGS: -D N=4 -D TILE=2 --grid 2,2 --block 2,2 --input iota --input iota --input 0 --output arg2:-
// CHECK: 4x4xf32=56,62,68,74,152,174,196,218,248,286,324,362,344,398,452,506

!Matrix = memref<${N}x${N}xf32>
!Tile = memref<${TILE}x${TILE}xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @tiled(%a: !Matrix, %b: !Matrix, %c: !Matrix)
      workgroup(%a_tile: !Tile, %b_tile: !Tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant ${N} : index
    %tile = arith.constant ${TILE} : index
    %zero = arith.constant 0.0 : f32
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %row = gpu.global_id y
    %column = gpu.global_id x
    %total = scf.for %start = %c0 to %n step %tile iter_args(%before = %zero) -> f32 {
      %a_column = arith.addi %start, %tx : index
      %b_row = arith.addi %start, %ty : index
      %from_a = memref.load %a[%row, %a_column] : !Matrix
      %from_b = memref.load %b[%b_row, %column] : !Matrix
      memref.store %from_a, %a_tile[%ty, %tx] : !Tile
      memref.store %from_b, %b_tile[%ty, %tx] : !Tile
      gpu.barrier
      %after = scf.for %k = %c0 to %tile step %c1 iter_args(%sum = %before) -> f32 {
        %x = memref.load %a_tile[%ty, %k] : !Tile
        %y = memref.load %b_tile[%k, %tx] : !Tile
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %after : f32
    }
    memref.store %total, %c[%row, %column] : !Matrix
    gpu.return
  }
}
