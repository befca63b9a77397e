// O = softmax(Q * K^T / 8) * V for heads of 64 features, in f16, without ever storing the scores.
// The softmax is online: when a row's maximum grows, the sums so far are scaled down to match.
// The weights go from one product to the next in registers, which MLIR's wgmma cannot take, so the
// products are mma.sync. LENGTH is a multiple of 64. This times a large case:
//
//   mlir-gpu-runner bench examples/flash-attention.mlir -e attention -D HEADS=16 -D LENGTH=1024 \
//     --flops '256*${HEADS}*${LENGTH}*${LENGTH}'
//
// REQUIRES: cpu || async-copy
// ARGS: -D HEADS=2 -D LENGTH=192

!Array = memref<${HEADS}x${LENGTH}x64xf16>

// A block has 64 queries, and takes 64 keys at each step. Padding spreads ldmatrix over the banks.
!Tile = memref<64x72xf16, #gpu.address_space<workgroup>>
!Group = !nvgpu.device.async.token

// A warp has 16 of the queries. Of each 16x8 result, lane L holds two neighbours in row L / 4, and
// two in row L / 4 + 8. Loops over the arrays of fragments unroll, which leaves them in registers.
!A = vector<4x2xf16>
!B = vector<2x2xf16>
!C = vector<2x2xf32>
!Operands = memref<4x!A>
!Results = memref<8x!C>

gpu.module @kernels {
  // Starts to copy 64 rows, 16 bytes at a time. Past the array's end, the group is empty.
  func.func @fetch(%array: !Array, %first: index, %tile: !Tile) -> !Group {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %length = arith.constant ${LENGTH} : index
    %head = gpu.block_id y
    %thread = gpu.thread_id x
    %exists = arith.cmpi ult, %first, %length : index
    %rows = arith.select %exists, %c64, %c0 : index
    %column = affine.apply affine_map<(t) -> (t mod 8 * 8)>(%thread)
    scf.for %top = %c0 to %rows step %c16 {
      %row = affine.apply affine_map<(top, t) -> (top + t floordiv 8)>(%top, %thread)
      %position = arith.addi %first, %row : index
      %copy = nvgpu.device_async_copy %array[%head, %position, %column], %tile[%row, %column], 8
        {bypassL1} : !Array to !Tile
    }
    %group = nvgpu.device_async_create_group
    return %group : !Group
  }

  // Each element becomes the maximum of its row, which four lanes share.
  func.func @row_maximum(%x: !C) -> !C {
    %columns = vector.transpose %x, [1, 0] : !C to !C
    %even = vector.extract %columns[0] : vector<2xf32> from !C
    %odd = vector.extract %columns[1] : vector<2xf32> from !C
    %own = arith.maxnumf %even, %odd : vector<2xf32>
    %all = gpu.subgroup_reduce maxnumf %own cluster(size = 4) : (vector<2xf32>) -> vector<2xf32>
    %twice = vector.broadcast %all : vector<2xf32> to !C
    %rows = vector.transpose %twice, [1, 0] : !C to !C
    return %rows : !C
  }

  // Likewise, the sum.
  func.func @row_sum(%x: !C) -> !C {
    %columns = vector.transpose %x, [1, 0] : !C to !C
    %even = vector.extract %columns[0] : vector<2xf32> from !C
    %odd = vector.extract %columns[1] : vector<2xf32> from !C
    %own = arith.addf %even, %odd : vector<2xf32>
    %all = gpu.subgroup_reduce add %own cluster(size = 4) : (vector<2xf32>) -> vector<2xf32>
    %twice = vector.broadcast %all : vector<2xf32> to !C
    %rows = vector.transpose %twice, [1, 0] : !C to !C
    return %rows : !C
  }

  // exp((score - maximum) / 8), as a power of two.
  func.func @weigh(%scores: !C, %maximum: !C) -> !C {
    %log2e_by_8 = arith.constant dense<0.180336880> : !C
    %below = arith.subf %scores, %maximum : !C
    %exponents = arith.mulf %below, %log2e_by_8 : !C
    %x:4 = vector.to_elements %exponents : !C
    %w0 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.f32"(%x#0) : (f32) -> f32
    %w1 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.f32"(%x#1) : (f32) -> f32
    %w2 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.f32"(%x#2) : (f32) -> f32
    %w3 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.f32"(%x#3) : (f32) -> f32
    %weights = vector.from_elements %w0, %w1, %w2, %w3 : !C
    return %weights : !C
  }

  // scores = queries * keys^T. Returns the elementwise maximum of the eight fragments.
  func.func @score(%queries: !Operands, %keys: !Tile, %scores: !Results) -> !C {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %zeros = arith.constant dense<0.0> : !C
    %lowest = arith.constant dense<0xFF800000> : !C
    %lane = gpu.lane_id
    %peak = scf.for %n = %c0 to %c8 step %c1 iter_args(%so_far = %lowest) -> !C {
      %key = affine.apply affine_map<(n, l) -> (n * 8 + l mod 8)>(%n, %lane)
      %product = scf.for %k = %c0 to %c4 step %c1 iter_args(%sums = %zeros) -> !C {
        %feature = affine.apply affine_map<(k, l) -> (k * 16 + l mod 16 floordiv 8 * 8)>(%k, %lane)
        %a = memref.load %queries[%k] : !Operands
        %b = nvgpu.ldmatrix %keys[%key, %feature] {numTiles = 2 : i32, transpose = false}
          : !Tile -> !B
        %new_sums = nvgpu.mma.sync(%a, %b, %sums) {mmaShape = [16, 8, 16]} : (!A, !B, !C) -> !C
        scf.yield %new_sums : !C
      }
      memref.store %product, %scores[%n] : !Results
      %larger = arith.maxnumf %so_far, %product : !C
      scf.yield %larger : !C
    }
    return %peak : !C
  }

  // Turns scores into weights, and adds those to a lane's own totals. Two results side by side
  // have the layout of one left operand.
  func.func @exponentiate(%scores: !Results, %maximum: !C, %totals: !C, %weights: !Operands) -> !C {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %new_totals = scf.for %k = %c0 to %c4 step %c1 iter_args(%so_far = %totals) -> !C {
      %even = arith.addi %k, %k : index
      %odd = arith.addi %even, %c1 : index
      %left_scores = memref.load %scores[%even] : !Results
      %right_scores = memref.load %scores[%odd] : !Results
      %left = func.call @weigh(%left_scores, %maximum) : (!C, !C) -> !C
      %right = func.call @weigh(%right_scores, %maximum) : (!C, !C) -> !C
      %wide = vector.shuffle %left, %right [0, 1, 2, 3] : !C, !C
      %narrow = arith.truncf %wide : vector<4x2xf32> to !A
      memref.store %narrow, %weights[%k] : !Operands
      %both = arith.addf %left, %right : !C
      %sum = arith.addf %so_far, %both : !C
      scf.yield %sum : !C
    }
    return %new_totals : !C
  }

  // output = output * decay + weights * values
  func.func @accumulate(%weights: !Operands, %values: !Tile, %decay: !C, %output: !Results) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %lane = gpu.lane_id
    scf.for %n = %c0 to %c8 step %c1 {
      %feature = arith.muli %n, %c8 : index
      %old = memref.load %output[%n] : !Results
      %scaled = arith.mulf %old, %decay : !C
      %new = scf.for %k = %c0 to %c4 step %c1 iter_args(%sums = %scaled) -> !C {
        %key = affine.apply affine_map<(k, l) -> (k * 16 + l mod 16)>(%k, %lane)
        %a = memref.load %weights[%k] : !Operands
        %b = nvgpu.ldmatrix %values[%key, %feature] {numTiles = 2 : i32, transpose = true}
          : !Tile -> !B
        %new_sums = nvgpu.mma.sync(%a, %b, %sums) {mmaShape = [16, 8, 16]} : (!A, !B, !C) -> !C
        scf.yield %new_sums : !C
      }
      memref.store %new, %output[%n] : !Results
    }
    return
  }

  gpu.func @attention(%q: !Array, %k: !Array, %v: !Array, %o: !Array)
      workgroup(%keys: !Tile, %values: !Tile) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %length = arith.constant ${LENGTH} : index
    %zeros = arith.constant dense<0.0> : !C
    %lowest = arith.constant dense<0xFF800000> : !C
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %head = gpu.block_id y
    %top = arith.muli %block, %c64 : index
    %queries = memref.alloca() : !Operands
    %weights = memref.alloca() : !Operands
    %scores = memref.alloca() : !Results
    %output = memref.alloca() : !Results
    scf.for %n = %c0 to %c8 step %c1 {
      memref.store %zeros, %output[%n] : !Results
    }

    // The queries pass through the values' tile into registers, while the first keys arrive.
    %queries_copied = func.call @fetch(%q, %top, %values) : (!Array, index, !Tile) -> !Group
    %first_keys_copied = func.call @fetch(%k, %c0, %keys) : (!Array, index, !Tile) -> !Group
    nvgpu.device_async_wait %queries_copied {numGroups = 1 : i32}
    gpu.barrier
    %query = affine.apply affine_map<(t) -> (t floordiv 32 * 16 + t mod 16)>(%thread)
    scf.for %i = %c0 to %c4 step %c1 {
      %feature = affine.apply
        affine_map<(i, t) -> (i * 16 + t mod 32 floordiv 16 * 8)>(%i, %thread)
      %fragment = nvgpu.ldmatrix %values[%query, %feature] {numTiles = 4 : i32, transpose = false}
        : !Tile -> !A
      memref.store %fragment, %queries[%i] : !Operands
    }

    // Each tile is filled while the other is in use. So each barrier says both that one tile is
    // full and that the other is free.
    %last:3 = scf.for %first = %c0 to %length step %c64
        iter_args(%maximum = %lowest, %totals = %zeros, %keys_copied = %first_keys_copied)
        -> (!C, !C, !Group) {
      nvgpu.device_async_wait %keys_copied
      gpu.barrier
      %values_copied = func.call @fetch(%v, %first, %values) : (!Array, index, !Tile) -> !Group
      %peak = func.call @score(%queries, %keys, %scores) : (!Operands, !Tile, !Results) -> !C

      nvgpu.device_async_wait %values_copied
      gpu.barrier
      %next = arith.addi %first, %c64 : index
      %next_keys_copied = func.call @fetch(%k, %next, %keys) : (!Array, index, !Tile) -> !Group

      %row_peak = func.call @row_maximum(%peak) : (!C) -> !C
      %new_maximum = arith.maxnumf %maximum, %row_peak : !C
      %decay = func.call @weigh(%maximum, %new_maximum) : (!C, !C) -> !C
      %decayed = arith.mulf %totals, %decay : !C
      %new_totals = func.call @exponentiate(%scores, %new_maximum, %decayed, %weights)
        : (!Results, !C, !C, !Operands) -> !C
      func.call @accumulate(%weights, %values, %decay, %output)
        : (!Operands, !Tile, !C, !Results) -> ()
      scf.yield %new_maximum, %new_totals, %next_keys_copied : !C, !C, !Group
    }

    %total = func.call @row_sum(%last#1) : (!C) -> !C
    %upper_row = affine.apply
      affine_map<(top, t) -> (top + t floordiv 32 * 16 + t mod 32 floordiv 4)>(%top, %thread)
    %lower_row = arith.addi %upper_row, %c8 : index
    scf.for %n = %c0 to %c8 step %c1 {
      %sums = memref.load %output[%n] : !Results
      %means = arith.divf %sums, %total : !C
      %narrow = arith.truncf %means : !C to !B
      %upper = vector.extract %narrow[0] : vector<2xf16> from !B
      %lower = vector.extract %narrow[1] : vector<2xf16> from !B
      %feature = affine.apply affine_map<(n, t) -> (n * 8 + t mod 4 * 2)>(%n, %thread)
      vector.store %upper, %o[%head, %upper_row, %feature] {alignment = 4} : !Array, vector<2xf16>
      vector.store %lower, %o[%head, %lower_row, %feature] {alignment = 4} : !Array, vector<2xf16>
    }
    gpu.return
  }
}

func.func @attention(%q: !Array, %k: !Array, %v: !Array, %o: !Array) {
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %heads = arith.constant ${HEADS} : index
  %blocks = affine.apply affine_map<() -> (${LENGTH} floordiv 64)>()
  gpu.launch_func @kernels::@attention blocks in (%blocks, %heads, %c1) threads in (%c128, %c1, %c1)
    args(%q : !Array, %k : !Array, %v : !Array, %o : !Array)
  return
}

// With no --input the arguments are random, and small enough for the host to skip the maximum.
!Scores = memref<${HEADS}x${LENGTH}x${LENGTH}xf32>
!Sums = memref<${HEADS}x${LENGTH}x64xf32>
!Totals = memref<${HEADS}x${LENGTH}xf32>
#each = affine_map<(h, i, j) -> (h, i, j)>
func.func @main(%q: !Array, %k: !Array, %v: !Array, %o: !Array) {
  call @attention(%q, %k, %v, %o) : (!Array, !Array, !Array, !Array) -> ()

  %zero = arith.constant 0.0 : f32
  %eighth = arith.constant 0.125 : f32
  %scores = memref.alloc() : !Scores
  %sums = memref.alloc() : !Sums
  %totals = memref.alloc() : !Totals
  linalg.fill ins(%zero : f32) outs(%scores : !Scores)
  linalg.fill ins(%zero : f32) outs(%sums : !Sums)
  linalg.fill ins(%zero : f32) outs(%totals : !Totals)
  linalg.contract indexing_maps = [affine_map<(h, i, j, f) -> (h, i, f)>,
                                   affine_map<(h, i, j, f) -> (h, j, f)>,
                                   affine_map<(h, i, j, f) -> (h, i, j)>]
    ins(%q, %k : !Array, !Array) outs(%scores : !Scores)
  linalg.map ins(%scores : !Scores) outs(%scores : !Scores) (%score: f32, %old: f32) {
    %scaled = arith.mulf %score, %eighth : f32
    %weight = math.exp %scaled : f32
    linalg.yield %weight : f32
  }
  linalg.reduce { arith.addf } ins(%scores : !Scores) outs(%totals : !Totals) dimensions = [2]
  linalg.batch_matmul ins(%scores, %v : !Scores, !Array) outs(%sums : !Sums)

  %none = arith.constant 0 : i32
  %tolerance = arith.constant 5.0e-4 : f32
  %count = memref.alloca() : memref<i32>
  memref.store %none, %count[] : memref<i32>
  linalg.generic {indexing_maps = [#each, #each, affine_map<(h, i, j) -> (h, i)>,
                                   affine_map<(h, i, j) -> ()>],
                  iterator_types = ["reduction", "reduction", "reduction"]}
      ins(%o, %sums, %totals : !Array, !Sums, !Totals) outs(%count : memref<i32>) {
  ^bb0(%narrow: f16, %sum: f32, %total: f32, %so_far: i32):
    %got = arith.extf %narrow : f16 to f32
    %expected = arith.divf %sum, %total : f32
    %difference = arith.subf %got, %expected : f32
    %error = math.absf %difference : f32
    %is_wrong = arith.cmpf ugt, %error, %tolerance : f32
    %one_if_wrong = arith.extui %is_wrong : i1 to i32
    %more = arith.addi %so_far, %one_if_wrong : i32
    linalg.yield %more : i32
  }
  memref.dealloc %scores : !Scores
  memref.dealloc %sums : !Sums
  memref.dealloc %totals : !Totals
  %wrong = memref.load %count[] : memref<i32>
  // CHECK: elements that differ from the host's: 0{{$}}
  vector.print str "elements that differ from the host's: "
  vector.print %wrong : i32
  return
}
