// C = A * B on AMD's matrix cores, for f16 matrices whose K and N are multiples of 8.
//
// A block of four waves computes a 64x64 tile of C, and each wave a 32x32 quarter of that, with one
// MFMA for every 8 along K. A and B pass through LDS in steps of 32, and the next step's loads are
// in flight while this one multiplies. The edges need no branches: a buffer load that is out of
// range gives 0, and such a store is dropped.
//
// REQUIRES: cpu || mfma
// ARGS: --grid 2,2 --block 256 --input 100x72xf16=0.5 --input 72x88xf16=3 --input 100x88xf32=0
// ARGS: --expect arg2:100x88xf32=108

!In = memref<?x?xf16>
!Out = memref<?x?xf32>
// Both tiles have K innermost, as MFMA wants its operands. The padding spreads rows over the banks.
!Tile = memref<64x40xf16, #gpu.address_space<workgroup>>

gpu.module @kernels {
  // A buffer's range is that of the whole matrix, so a column past the end would wrap into the next
  // row. This sends it past the last row instead.
  func.func @place(%row: index, %column: index, %rows: index, %columns: index) -> (i32, i32) {
    %is_inside = arith.cmpi ult, %column, %columns : index
    %safe_row = arith.select %is_inside, %row, %rows : index
    %i = arith.index_cast %safe_row : index to i32
    %j = arith.index_cast %column : index to i32
    return %i, %j : i32, i32
  }

  func.func @fetch(%matrix: !In, %row: index, %column: index) -> vector<8xf16> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %matrix, %c0 : !In
    %columns = memref.dim %matrix, %c1 : !In
    %i, %j = call @place(%row, %column, %rows, %columns)
        : (index, index, index, index) -> (i32, i32)
    %eight = amdgpu.raw_buffer_load %matrix[%i, %j] : !In, i32, i32 -> vector<8xf16>
    return %eight : vector<8xf16>
  }

  gpu.func @matmul(%a: !In, %b: !In, %c: !Out) workgroup(%a_tile: !Tile, %b_tile: !Tile) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %m = memref.dim %c, %c0 : !Out
    %n = memref.dim %c, %c1 : !Out
    %k = memref.dim %a, %c1 : !In
    %thread = gpu.thread_id x
    %bx = gpu.block_id x
    %by = gpu.block_id y

    // In each step a thread fetches eight elements of a row of A, and eight of a row of B.
    %a_row = affine.apply affine_map<(t) -> (t floordiv 4)>(%thread)
    %a_k = affine.apply affine_map<(t) -> (t mod 4 * 8)>(%thread)
    %b_k = affine.apply affine_map<(t) -> (t floordiv 8)>(%thread)
    %b_column = affine.apply affine_map<(t) -> (t mod 8 * 8)>(%thread)
    %row = affine.apply affine_map<(block, i) -> (64 * block + i)>(%by, %a_row)
    %column = affine.apply affine_map<(block, j) -> (64 * block + j)>(%bx, %b_column)
    %first_a = func.call @fetch(%a, %row, %a_k) : (!In, index, index) -> vector<8xf16>
    %first_b = func.call @fetch(%b, %b_k, %column) : (!In, index, index) -> vector<8xf16>

    // For MFMA, lane l holds row l % 32 of A and that column of B, from k = l / 32 * 4 on.
    %lane_row = affine.apply affine_map<(t) -> (t floordiv 128 * 32 + t mod 32)>(%thread)
    %lane_column = affine.apply affine_map<(t) -> (t floordiv 64 mod 2 * 32 + t mod 32)>(%thread)
    %half = affine.apply affine_map<(t) -> (t floordiv 32 mod 2)>(%thread)

    %zeros = arith.constant dense<0.0> : vector<16xf32>
    %sums, %unused:2 = scf.for %step = %c0 to %k step %c32
        iter_args(%outer = %zeros, %from_a = %first_a, %from_b = %first_b)
        -> (vector<16xf32>, vector<8xf16>, vector<8xf16>) {
      vector.store %from_a, %a_tile[%a_row, %a_k] : !Tile, vector<8xf16>
      vector.transfer_write %from_b, %b_tile[%b_column, %b_k]
          {permutation_map = affine_map<(j, k) -> (j)>, in_bounds = [true]} : vector<8xf16>, !Tile
      // No wave may read the tiles before all have written them...
      amdgpu.lds_barrier

      %next = arith.addi %step, %c32 : index
      %next_a_k = arith.addi %next, %a_k : index
      %next_b_k = arith.addi %next, %b_k : index
      %next_a = func.call @fetch(%a, %row, %next_a_k) : (!In, index, index) -> vector<8xf16>
      %next_b = func.call @fetch(%b, %next_b_k, %column) : (!In, index, index) -> vector<8xf16>

      %partial = affine.for %base = 0 to 32 step 8 iter_args(%inner = %outer) -> vector<16xf32> {
        %lane_k = affine.apply affine_map<(base, half) -> (base + 4 * half)>(%base, %half)
        %x = vector.load %a_tile[%lane_row, %lane_k] : !Tile, vector<4xf16>
        %y = vector.load %b_tile[%lane_column, %lane_k] : !Tile, vector<4xf16>
        %sum = amdgpu.mfma 32x32x8 %x * %y + %inner blgp = none
            : vector<4xf16>, vector<4xf16>, vector<16xf32>
        affine.yield %sum : vector<16xf32>
      }
      // ...or overwrite them before all have read them.
      amdgpu.lds_barrier
      scf.yield %partial, %next_a, %next_b : vector<16xf32>, vector<8xf16>, vector<8xf16>
    }

    // A lane has one column of the result, in runs of four rows. The wave's halves take turns.
    %c_column = affine.apply affine_map<(block, j) -> (64 * block + j)>(%bx, %lane_column)
    affine.for %e = 0 to 16 {
      %c_row = affine.apply affine_map<(block, t, half, e) ->
          (64 * block + t floordiv 128 * 32 + e floordiv 4 * 8 + half * 4 + e mod 4)>
          (%by, %thread, %half, %e)
      %i, %j = func.call @place(%c_row, %c_column, %m, %n)
          : (index, index, index, index) -> (i32, i32)
      %value = vector.extract %sums[%e] : f32 from vector<16xf32>
      amdgpu.raw_buffer_store %value -> %c[%i, %j] : f32 -> !Out, i32, i32
    }
    gpu.return
  }
}
