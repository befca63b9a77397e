// A block of 128 threads transposes 64x64 elements of f16 with ldmatrix and stmatrix, between two
// tiles with rows of ROW.

!Array = memref<?x64x64xf16>
!Tile = memref<64x${ROW}xf16, 3>
!Eight = vector<8xf16>
!Four = !llvm.struct<(i32, i32, i32, i32)>
#row = #nvvm.mma_layout<row>
#col = #nvvm.mma_layout<col>
#m8n8 = #nvvm.ld_st_matrix_shape<m = 8, n = 8>
#b16 = #nvvm.ld_st_matrix_elt_type<b16>

gpu.module @kernels {
  func.func @address(%tile: !Tile, %row: index, %column: index) -> !llvm.ptr<3> {
    %base = memref.extract_aligned_pointer_as_index %tile : !Tile -> index
    %address = affine.apply affine_map<(b, i, j) -> (b + (i * ${ROW} + j) * 2)>(%base, %row, %column)
    %number = arith.index_cast %address : index to i64
    %pointer = llvm.inttoptr %number : i64 to !llvm.ptr<3>
    return %pointer : !llvm.ptr<3>
  }

  gpu.func @matrix_moves(%in: !Array, %out: !Array) workgroup(%plain: !Tile, %turned: !Tile) kernel {
    %block = gpu.block_id x
    %thread = gpu.thread_id x
    %column = affine.apply affine_map<(t) -> (t mod 8 * 8)>(%thread)
    affine.for %top = 0 to 64 step 16 {
      %row = affine.apply affine_map<(top, t) -> (top + t floordiv 8)>(%top, %thread)
      %values = vector.load %in[%block, %row, %column] {alignment = 16} : !Array, !Eight
      vector.store %values, %plain[%row, %column] {alignment = 16} : !Tile, !Eight
    }
    gpu.barrier
    // Eight lanes name the rows of each 8x8 matrix, and a warp moves four that lie side by side.
    %warp, %matrix, %line = affine.delinearize_index %thread into (4, 4, 8) : index, index, index
    affine.for %step = 0 to 4 {
      %top = affine.apply affine_map<(w, s) -> (w * 16 + s floordiv 2 * 8)>(%warp, %step)
      %left = affine.apply affine_map<(m, s) -> (s mod 2 * 32 + m * 8)>(%matrix, %step)
      %from_row = arith.addi %top, %line : index
      %to_row = arith.addi %left, %line : index
      %from = func.call @address(%plain, %from_row, %left) : (!Tile, index, index) -> !llvm.ptr<3>
      %to = func.call @address(%turned, %to_row, %top) : (!Tile, index, index) -> !llvm.ptr<3>
      %four = nvvm.ldmatrix %from {num = 4 : i32, layout = #col, shape = #m8n8, eltType = #b16}
        : (!llvm.ptr<3>) -> !Four
      %r0 = llvm.extractvalue %four[0] : !Four
      %r1 = llvm.extractvalue %four[1] : !Four
      %r2 = llvm.extractvalue %four[2] : !Four
      %r3 = llvm.extractvalue %four[3] : !Four
      nvvm.stmatrix %to, %r0, %r1, %r2, %r3 {layout = #row, shape = #m8n8, eltType = #b16}
        : !llvm.ptr<3>, i32, i32, i32, i32
    }
    gpu.barrier
    affine.for %top = 0 to 64 step 16 {
      %row = affine.apply affine_map<(top, t) -> (top + t floordiv 8)>(%top, %thread)
      %values = vector.load %turned[%row, %column] {alignment = 16} : !Tile, !Eight
      vector.store %values, %out[%block, %row, %column] {alignment = 16} : !Array, !Eight
    }
    gpu.return
  }
}
