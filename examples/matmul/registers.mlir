// C = A * B, with a patch of C in each thread's registers. This is the last step of docs/tuning.md.
// A block of TILE/WORK x TILE/WORK threads computes a tile of C, and each thread WORK x WORK of its
// elements. A and B pass through workgroup memory in slices that are DEPTH thick. N must be a
// multiple of TILE and of DEPTH, and those of 4.
//
// ARGS: -D N=8 -D TILE=4 -D WORK=2 -D DEPTH=4 --grid 2,2 --block 2,2
// ARGS: --input iota --input iota --input 0 --output arg2:-
// CHECK: 8x8xf32=1120,1148,1176,1204,1232,1260,1288,1316,2912,3004,
// CHECK-SAME: ,14756,13664,14140,14616,15092,15568,16044,16520,16996{{$}}

!Matrix = memref<${N}x${N}xf32>
!Slice = memref<${DEPTH}x${TILE}xf32, #gpu.address_space<workgroup>>
!Line = vector<${WORK}xf32>
!Patch = vector<${WORK}x${WORK}xf32>

gpu.module @kernels {
  gpu.func @registers(%a: !Matrix, %b: !Matrix, %c: !Matrix)
      workgroup(%a_slice: !Slice, %b_slice: !Slice) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %n = arith.constant ${N} : index
    %tile = arith.constant ${TILE} : index
    %work = arith.constant ${WORK} : index
    %depth = arith.constant ${DEPTH} : index
    %zeros = arith.constant dense<0.0> : !Patch
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %top = arith.muli %by, %tile : index
    %left = arith.muli %bx, %tile : index
    %patch_top = arith.muli %ty, %work : index
    %patch_left = arith.muli %tx, %work : index

    // The threads share the copying of a slice, four elements at a time.
    %side = arith.divui %tile, %work : index
    %threads = arith.muli %side, %side : index
    %thread = affine.linearize_index disjoint [%ty, %tx] by (%side, %side) : index
    %a_quads = arith.divui %depth, %c4 : index
    %b_quads = arith.divui %tile, %c4 : index
    %quads = arith.muli %a_quads, %tile : index

    %total = scf.for %start = %c0 to %n step %depth iter_args(%before = %zeros) -> !Patch {
      scf.for %quad = %thread to %quads step %threads {
        // A's slice is stored transposed, so that a thread's part of a column is contiguous.
        %i, %a_quad = affine.delinearize_index %quad into (%a_quads) : index, index
        %a_k = arith.muli %a_quad, %c4 : index
        %a_row = arith.addi %top, %i : index
        %a_column = arith.addi %start, %a_k : index
        %from_a = vector.load %a[%a_row, %a_column] {alignment = 16} : !Matrix, vector<4xf32>
        vector.transfer_write %from_a, %a_slice[%a_k, %i]
            {in_bounds = [true], permutation_map = affine_map<(k, i) -> (k)>} : vector<4xf32>, !Slice

        %b_k, %b_quad = affine.delinearize_index %quad into (%b_quads) : index, index
        %j = arith.muli %b_quad, %c4 : index
        %b_row = arith.addi %start, %b_k : index
        %b_column = arith.addi %left, %j : index
        %from_b = vector.load %b[%b_row, %b_column] {alignment = 16} : !Matrix, vector<4xf32>
        vector.store %from_b, %b_slice[%b_k, %j] : !Slice, vector<4xf32>
      }
      gpu.barrier
      %after = scf.for %k = %c0 to %depth step %c1 iter_args(%sum = %before) -> !Patch {
        %x = vector.load %a_slice[%k, %patch_top] : !Slice, !Line
        %y = vector.load %b_slice[%k, %patch_left] : !Slice, !Line
        %next = vector.outerproduct %x, %y, %sum : !Line, !Line
        scf.yield %next : !Patch
      }
      gpu.barrier
      scf.yield %after : !Patch
    }
    %row = arith.addi %top, %patch_top : index
    %column = arith.addi %left, %patch_left : index
    vector.transfer_write %total, %c[%row, %column] {in_bounds = [true, true]} : !Patch, !Matrix
    gpu.return
  }
}
