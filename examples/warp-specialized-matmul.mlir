// C = A * B in f16 on Hopper, with warps that specialise. In each block a producer feeds two
// consumer warpgroups through a ring of STAGES buffers. The two blocks of a cluster need the same
// tile of B, so each loads half of it for both. M may be any number, N and K any multiples of 8,
// and STAGES 2 to 6. This times a large product:
//
//   mlir-gpu-runner bench examples/warp-specialized-matmul.mlir -e matmul \
//     --flops '2*${M}*${N}*${K}' -D M=1024 -D N=1024 -D K=1024 -D STAGES=4
//
// REQUIRES: cpu || wgmma
// ARGS: -D M=256 -D N=128 -D K=448 -D STAGES=3

!A = memref<${M}x${K}xf16>
!B = memref<${K}x${N}xf16>
!C = memref<${M}x${N}xf16>

// A block computes 128x128 elements, and takes 64 of K at each step. All that TMA moves is in boxes
// of 8 KiB: first four for the result, then two of A and two of B for each stage.
#workgroup = #gpu.address_space<workgroup>
!Bytes = memref<?xi8, #workgroup>
!Box = memref<64x64xf16, #workgroup>
!Map = !nvgpu.tensormap.descriptor<tensor = !Box, swizzle = swizzle_128b, l2promo = l2promo_128b,
                                   oob = zero, interleave = none>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #workgroup, num_barriers = ${STAGES}>

#offset_of_c = affine_map<(consumer, half) -> (consumer * 16384 + half * 8192)>
#offset_of_a = affine_map<(stage, consumer) -> (32768 + stage * 32768 + consumer * 8192)>
#offset_of_b = affine_map<(stage, half) -> (49152 + stage * 32768 + half * 8192)>
#plus_boxes = affine_map<(start, boxes) -> (start + boxes * 64)>
#steps = affine_map<() -> (${K} ceildiv 64)>
#stage = affine_map<(step) -> (step mod ${STAGES})>
#round = affine_map<(step) -> (step floordiv ${STAGES})>

// A thread's share of a consumer's 64x128 sums.
!Sums = !llvm.struct<(
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32)>

gpu.module @kernels {
  func.func @address(%offset: index) -> i64 {
    %memory = gpu.dynamic_shared_memory : !Bytes
    %start = memref.extract_aligned_pointer_as_index %memory : !Bytes -> index
    %sum = arith.addi %start, %offset : index
    %address = arith.index_cast %sum : index to i64
    return %address : i64
  }

  // A wgmma descriptor counts in units of 16 bytes. Its constant fields say that the swizzle is
  // 128 bytes (bit 62), that 8 rows take 1,024 bytes (from bit 32), and a box 8,192 (from bit 16).
  func.func @describe(%offset: index) -> i64 {
    %c4 = arith.constant 4 : i64
    %low_bits = arith.constant 0x3FFFF : i64
    %layout = arith.constant 0x4000004002000000 : i64
    %address = func.call @address(%offset) : (index) -> i64
    %in_block = arith.andi %address, %low_bits : i64
    %start = arith.shrui %in_block, %c4 : i64
    %descriptor = arith.ori %layout, %start : i64
    return %descriptor : i64
  }

  func.func @barrier_of(%barriers: !Barriers, %step: index) -> !llvm.ptr<3> {
    %stage = affine.apply #stage(%step)
    %address = nvgpu.mbarrier.get %barriers[%stage] : !Barriers -> i64
    %barrier = llvm.inttoptr %address : i64 to !llvm.ptr<3>
    return %barrier : !llvm.ptr<3>
  }

  // Waits for a step's phase. The other block signals it too, so the scope is the cluster.
  func.func @wait(%barriers: !Barriers, %step: index) {
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %barrier = func.call @barrier_of(%barriers, %step) : (!Barriers, index) -> !llvm.ptr<3>
    %round = affine.apply #round(%step)
    %phase = arith.index_cast %round : index to i32
    %parity = arith.andi %phase, %c1 : i32
    scf.while : () -> () {
      %is_over = nvvm.mbarrier.try_wait %barrier, %parity
        : !llvm.ptr<3>, i32 -> i1
      %is_pending = arith.xori %is_over, %true : i1
      scf.condition(%is_pending)
    } do {
      scf.yield
    }
    return
  }

  // One thread runs this.
  func.func @produce(%a: !Map, %b: !Map, %full: !Barriers, %empty: !Barriers,
                     %top: index, %left: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %stages = arith.constant ${STAGES} : index
    %stage_bytes = arith.constant 32768 : index
    %both_blocks = arith.constant 3 : i16
    %memory = gpu.dynamic_shared_memory : !Bytes
    %rank = gpu.cluster_block_id x
    %column = affine.apply #plus_boxes(%left, %rank)
    %steps = affine.apply #steps()
    scf.for %step = %c0 to %steps step %c1 {
      %is_reused = arith.cmpi uge, %step, %stages : index
      scf.if %is_reused {
        %last_user = arith.subi %step, %stages : index
        func.call @wait(%empty, %last_user) : (!Barriers, index) -> ()
      }

      // The count includes the half of B that the other block sends, which may be here already.
      %stage = affine.apply #stage(%step)
      nvgpu.mbarrier.arrive.expect_tx %full[%stage], %stage_bytes : !Barriers
      %k = affine.apply #plus_boxes(%c0, %step)
      scf.for %consumer = %c0 to %c2 step %c1 {
        %row = affine.apply #plus_boxes(%top, %consumer)
        %at_a = affine.apply #offset_of_a(%stage, %consumer)
        %box_a = memref.view %memory[%at_a][] : !Bytes to !Box
        nvgpu.tma.async.load %a[%k, %row], %full[%stage] to %box_a : !Map, !Barriers -> !Box
      }
      %at_b = affine.apply #offset_of_b(%stage, %rank)
      %box_b = memref.view %memory[%at_b][] : !Bytes to !Box
      nvgpu.tma.async.load %b[%column, %k], %full[%stage] to %box_b multicast_mask = %both_blocks
        : !Map, !Barriers -> !Box
    }
    return
  }

  // Tells both producers that this warp is done with a step's stage: lane N tells block N's.
  func.func @release(%empty: !Barriers, %step: index) {
    %c2 = arith.constant 2 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %names_a_block = arith.cmpi ult, %lane, %c2 : i32
    scf.if %names_a_block {
      %here = func.call @barrier_of(%empty, %step) : (!Barriers, index) -> !llvm.ptr<3>
      %there = nvvm.mapa %here, %lane : !llvm.ptr<3> -> !llvm.ptr<7>
      // It publishes no data. With the cluster's scope, it would wait for global memory too.
      nvvm.mbarrier.arrive %there : !llvm.ptr<7>
    }
    return
  }

  func.func @consume(%full: !Barriers, %empty: !Barriers, %consumer: index) -> !Sums {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %steps = affine.apply #steps()
    %zeros = llvm.mlir.zero : !Sums
    %product = scf.for %step = %c0 to %steps step %c1 iter_args(%before = %zeros) -> !Sums {
      func.call @wait(%full, %step) : (!Barriers, index) -> ()
      %stage = affine.apply #stage(%step)
      %tile_a = affine.apply #offset_of_a(%stage, %consumer)
      %tile_b = affine.apply #offset_of_b(%stage, %c0)

      nvvm.wgmma.fence.aligned
      %after = scf.for %k = %c0 to %c64 step %c16 iter_args(%sums = %before) -> !Sums {
        // K runs along the rows of A, and down the columns of B.
        %at_a = affine.apply affine_map<(tile, k) -> (tile + k * 2)>(%tile_a, %k)
        %at_b = affine.apply affine_map<(tile, k) -> (tile + k * 128)>(%tile_b, %k)
        %lhs = func.call @describe(%at_a) : (index) -> i64
        %rhs = func.call @describe(%at_b) : (index) -> i64
        %new_sums = nvvm.wgmma.mma_async %lhs, %rhs, %sums, #nvvm.shape<m = 64, n = 128, k = 16>,
          D [<f32>, <one>], A [<f16>, <one>, <row>], B [<f16>, <one>, <row>] : !Sums -> !Sums
        scf.yield %new_sums : !Sums
      }
      nvvm.wgmma.commit.group.sync.aligned

      // This step's group stays in flight, while the one before gives up its stage.
      nvvm.wgmma.wait.group.sync.aligned 1
      %has_previous = arith.cmpi ne, %step, %c0 : index
      scf.if %has_previous {
        %previous = arith.subi %step, %c1 : index
        func.call @release(%empty, %previous) : (!Barriers, index) -> ()
      }
      scf.yield %after : !Sums
    }
    nvvm.wgmma.wait.group.sync.aligned 0
    return %product : !Sums
  }

  // Rounds a consumer's sums to f16, and lays them out as two swizzled boxes.
  func.func @lay_out(%sums: !Sums, %consumer: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %one = arith.constant 1 : i32
    %slot = llvm.alloca %one x !Sums : (i32) -> !llvm.ptr
    llvm.store %sums, %slot : !Sums, !llvm.ptr

    // Eight sums of each lane make a 16x16 tile. Each lane names half a row of it, 16 bytes.
    %thread = gpu.thread_id x
    %row = affine.apply affine_map<(t) -> (t mod 128 floordiv 32 * 16 + t mod 16)>(%thread)
    %twist = arith.remui %row, %c8 : index
    scf.for %tile = %c0 to %c8 step %c1 {
      %number = arith.index_cast %tile : index to i32
      %first = llvm.getelementptr %slot[%number] : (!llvm.ptr, i32) -> !llvm.ptr, vector<8xf32>
      %wide = llvm.load %first {alignment = 4} : !llvm.ptr -> vector<8xf32>
      %narrow = arith.truncf %wide : vector<8xf32> to vector<8xf16>
      %packed = vector.bitcast %narrow : vector<8xf16> to vector<4xi32>
      %pairs:4 = vector.to_elements %packed : vector<4xi32>

      %half = affine.apply affine_map<(tile) -> (tile floordiv 4)>(%tile)
      %box = affine.apply #offset_of_c(%consumer, %half)
      %chunk = affine.apply
        affine_map<(tile, t) -> (tile mod 4 * 2 + t mod 32 floordiv 16)>(%tile, %thread)
      %swizzled = arith.xori %chunk, %twist : index
      %offset = affine.apply
        affine_map<(box, row, chunk) -> (box + row * 128 + chunk * 16)>(%box, %row, %swizzled)
      %address = func.call @address(%offset) : (index) -> i64
      %pointer = llvm.inttoptr %address : i64 to !llvm.ptr<3>
      nvvm.stmatrix %pointer, %pairs#0, %pairs#1, %pairs#2, %pairs#3
        {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>,
         eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32, i32, i32
    }
    return
  }

  // One thread of each consumer runs this.
  func.func @store(%c: !Map, %consumer: index, %top: index, %left: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %memory = gpu.dynamic_shared_memory : !Bytes
    %row = affine.apply #plus_boxes(%top, %consumer)
    scf.for %half = %c0 to %c2 step %c1 {
      %column = affine.apply #plus_boxes(%left, %half)
      %at_c = affine.apply #offset_of_c(%consumer, %half)
      %box = memref.view %memory[%at_c][] : !Bytes to !Box
      nvgpu.tma.async.store %box to %c[%column, %row] : !Box -> !Map
    }
    // Workgroup memory must outlive the stores' reads.
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0 {read}
    return
  }

  // The 384 threads start with 168 registers each, and trade them.
  gpu.func @matmul(%a: !Map, %b: !Map, %c: !Map) kernel
      attributes {known_block_size = array<i32: 384, 1, 1>, nvvm.minctasm = 1 : i32} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %c128 = arith.constant 128 : index
    %stages = arith.constant ${STAGES} : index
    %consumer_warps = arith.constant 16 : index
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %top = arith.muli %bx, %c128 : index
    %left = arith.muli %by, %c128 : index

    // A warpgroup's leader is one lane of its first warp.
    %thread = gpu.thread_id x
    %group = arith.divui %thread, %c128 : index
    %in_group = arith.remui %thread, %c128 : index
    %in_first_warp = arith.cmpi ult, %in_group, %c32 : index
    %is_elected = nvvm.elect.sync -> i1
    %is_leader = arith.andi %in_first_warp, %is_elected : i1
    %is_producer = arith.cmpi eq, %group, %c0 : index

    // A stage is full when its bytes are here, and empty when both blocks' consumers have left it.
    %full = nvgpu.mbarrier.create -> !Barriers
    %empty = nvgpu.mbarrier.create -> !Barriers
    %is_first = arith.andi %is_producer, %is_leader : i1
    scf.if %is_first {
      nvgpu.tma.prefetch.descriptor %a : !Map
      nvgpu.tma.prefetch.descriptor %b : !Map
      scf.for %stage = %c0 to %stages step %c1 {
        nvgpu.mbarrier.init %full[%stage], %c1 : !Barriers
        nvgpu.mbarrier.init %empty[%stage], %consumer_warps : !Barriers
      }
      // A relaxed arrival publishes nothing by itself.
      nvvm.fence.mbarrier.init
    }
    nvvm.cluster.arrive.relaxed
    nvvm.cluster.wait

    scf.if %is_producer {
      nvvm.setmaxregister decrease 40
      scf.if %is_leader {
        func.call @produce(%a, %b, %full, %empty, %top, %left)
          : (!Map, !Map, !Barriers, !Barriers, index, index) -> ()
      }
    } else {
      nvvm.setmaxregister increase 232
      %consumer = arith.subi %group, %c1 : index
      %sums = func.call @consume(%full, %empty, %consumer) : (!Barriers, !Barriers, index) -> !Sums
      func.call @lay_out(%sums, %consumer) : (!Sums, index) -> ()

      // TMA sees a thread's stores only after its fence. Each consumer has a barrier of its own.
      %id = arith.index_cast %group : index to i32
      %threads = arith.constant 128 : i32
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
      nvvm.barrier id = %id number_of_threads = %threads
      scf.if %is_leader {
        func.call @store(%c, %consumer, %top, %left) : (!Map, index, index, index) -> ()
      }
    }

    // A block must not exit while the other may still arrive at its barriers.
    nvvm.cluster.arrive
    nvvm.cluster.wait
    gpu.return
  }
}

func.func @map(%matrix: memref<*xf16>) -> !Map {
  %c64 = arith.constant 64 : index
  %map = nvgpu.tma.create.descriptor %matrix box[%c64, %c64] : memref<*xf16> -> !Map
  return %map : !Map
}

func.func @matmul(%host_a: !A, %host_b: !B, %host_c: !C) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c384 = arith.constant 384 : index
  %a = gpu.alloc () : !A
  %b = gpu.alloc () : !B
  %c = gpu.alloc () : !C
  gpu.memcpy %a, %host_a : !A, !A
  gpu.memcpy %b, %host_b : !B, !B

  %any_a = memref.cast %a : !A to memref<*xf16>
  %any_b = memref.cast %b : !B to memref<*xf16>
  %any_c = memref.cast %c : !C to memref<*xf16>
  %map_a = call @map(%any_a) : (memref<*xf16>) -> !Map
  %map_b = call @map(%any_b) : (memref<*xf16>) -> !Map
  %map_c = call @map(%any_c) : (memref<*xf16>) -> !Map

  %rows = affine.apply affine_map<() -> (${M} ceildiv 256 * 2)>()
  %columns = affine.apply affine_map<() -> (${N} ceildiv 128)>()
  %size = affine.apply affine_map<() -> (32768 + ${STAGES} * 32768)>()
  %bytes = arith.index_cast %size : index to i32
  gpu.launch_func @kernels::@matmul clusters in (%c2, %c1, %c1) blocks in (%rows, %columns, %c1)
    threads in (%c384, %c1, %c1) dynamic_shared_memory_size %bytes
    args(%map_a : !Map, %map_b : !Map, %map_c : !Map)

  gpu.memcpy %host_c, %c : !C, !C
  gpu.dealloc %a : !A
  gpu.dealloc %b : !B
  gpu.dealloc %c : !C
  return
}

// With no --input the arguments are random. The host takes its own product from the device's.
!Wide = memref<${M}x${N}xf32>
func.func @main(%a: !A, %b: !B, %c: !C) {
  call @matmul(%a, %b, %c) : (!A, !B, !C) -> ()
  %differences = memref.alloc() : !Wide
  linalg.copy ins(%c : !C) outs(%differences : !Wide)
  linalg.negf ins(%differences : !Wide) outs(%differences : !Wide)
  linalg.matmul ins(%a, %b : !A, !B) outs(%differences : !Wide)

  %zero = arith.constant 0 : i32
  %tolerance = arith.constant 0.04 : f32
  %count = memref.alloca() : memref<i32>
  memref.store %zero, %count[] : memref<i32>
  linalg.reduce ins(%differences : !Wide) outs(%count : memref<i32>) dimensions = [0, 1]
    (%difference: f32, %so_far: i32) {
      %error = math.absf %difference : f32
      %is_wrong = arith.cmpf ugt, %error, %tolerance : f32
      %one_if_wrong = arith.extui %is_wrong : i1 to i32
      %sum = arith.addi %so_far, %one_if_wrong : i32
      linalg.yield %sum : i32
    }
  memref.dealloc %differences : !Wide
  %wrong = memref.load %count[] : memref<i32>
  // CHECK: elements that differ from the host's: 0{{$}}
  vector.print str "elements that differ from the host's: "
  vector.print %wrong : i32
  return
}
