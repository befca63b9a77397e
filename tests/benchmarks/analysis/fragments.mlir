// C = A * transpose(B) on tensor cores, from 64 columns of IN to OUT. A block of 128 threads stages
// 32 rows of each in tiles with rows of ROW, and each warp takes 16x16 of C, DEPTH columns at a time.
// STORED is IN without a sign.

#workgroup = #gpu.address_space<workgroup>
!In = memref<64x64x${STORED}>
!Out = memref<64x64x${OUT}>
!Tile = memref<32x${ROW}x${STORED}, #workgroup>
!Result = memref<32x32x${OUT}, #workgroup>
!A = !gpu.mma_matrix<16x${DEPTH}x${IN}, "AOp">
!B = !gpu.mma_matrix<${DEPTH}x16x${IN}, "BOp">
!C = !gpu.mma_matrix<16x16x${OUT}, "COp">

gpu.module @kernels {
  gpu.func @fragments(%a: !In, %b: !In, %c: !Out)
      workgroup(%a_tile: !Tile, %b_tile: !Tile, %result: !Result) kernel {
    %thread = gpu.thread_id x
    %bx = gpu.block_id x
    %by = gpu.block_id y
    affine.for %step = 0 to 2048 step 128 {
      %element = arith.addi %step, %thread : index
      %y, %x = affine.delinearize_index %element into (32, 64) : index, index
      %i = affine.linearize_index [%by, %y] by (32) : index
      %j = affine.linearize_index [%bx, %y] by (32) : index
      %from_a = memref.load %a[%i, %x] : !In
      %from_b = memref.load %b[%j, %x] : !In
      memref.store %from_a, %a_tile[%y, %x] : !Tile
      memref.store %from_b, %b_tile[%y, %x] : !Tile
    }
    gpu.barrier
    %top = affine.apply affine_map<(t) -> (t floordiv 64 * 16)>(%thread)
    %left = affine.apply affine_map<(t) -> (t mod 64 floordiv 32 * 16)>(%thread)
    %row = affine.linearize_index [%by, %top] by (32) : index
    %column = affine.linearize_index [%bx, %left] by (32) : index
    %old = gpu.subgroup_mma_load_matrix %c[%row, %column] {leadDimension = 64 : index} : !Out -> !C
    %total = affine.for %k = 0 to 64 step ${DEPTH} iter_args(%sum = %old) -> !C {
      %x = gpu.subgroup_mma_load_matrix %a_tile[%top, %k] {leadDimension = ${ROW} : index}
        : !Tile -> !A
      %y = gpu.subgroup_mma_load_matrix %b_tile[%left, %k]
        {leadDimension = ${ROW} : index, transpose} : !Tile -> !B
      %next = gpu.subgroup_mma_compute %x, %y, %sum {b_transpose} : !A, !B -> !C
      affine.yield %next : !C
    }
    gpu.subgroup_mma_store_matrix %total, %result[%top, %left] {leadDimension = 32 : index}
      : !C, !Result
    gpu.barrier
    affine.for %step = 0 to 1024 step 128 {
      %element = arith.addi %step, %thread : index
      %y, %x = affine.delinearize_index %element into (32, 32) : index, index
      %i = affine.linearize_index [%by, %y] by (32) : index
      %j = affine.linearize_index [%bx, %x] by (32) : index
      %value = memref.load %result[%y, %x] : !Result
      memref.store %value, %c[%i, %j] : !Out
    }
    gpu.return
  }
}
