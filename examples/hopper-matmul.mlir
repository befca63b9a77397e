// C = A * B on Hopper, from f16 to f32. TMA loads run STAGES - 1 steps ahead of wgmma, and an
// mbarrier tells when each stage is full. TMA also pads and clips the edges, so M may be any
// number, and N and K any multiples of 8. STAGES is 2 to 7. This times a large product:
//
//   mlir-gpu-runner bench examples/hopper-matmul.mlir -e matmul --flops '2*${M}*${N}*${K}' \
//     -D M=1024 -D N=1024 -D K=1024 -D STAGES=3
//
// REQUIRES: cpu || wgmma
// ARGS: -D M=128 -D N=256 -D K=320 -D STAGES=3

!A = memref<${M}x${K}xf16>
!B = memref<${K}x${N}xf16>
!C = memref<${M}x${N}xf32>

// A block computes 128x128 elements, and takes 64 of K at each step. A swizzled box is 128 bytes
// wide, so a stage of 32 KiB holds one box of A and two of B.
#workgroup = #gpu.address_space<workgroup>
!Bytes = memref<?xi8, #workgroup>
!BoxA = memref<128x64xf16, #workgroup>
!BoxB = memref<64x64xf16, #workgroup>
!BoxC = memref<128x128xf32, #workgroup>
!MapA = !nvgpu.tensormap.descriptor<tensor = !BoxA, swizzle = swizzle_128b, l2promo = none,
                                    oob = zero, interleave = none>
!MapB = !nvgpu.tensormap.descriptor<tensor = !BoxB, swizzle = swizzle_128b, l2promo = none,
                                    oob = zero, interleave = none>
!MapC = !nvgpu.tensormap.descriptor<tensor = !BoxC, swizzle = none, l2promo = none,
                                    oob = zero, interleave = none>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #workgroup, num_barriers = ${STAGES}>

// Each of its two warpgroups has 64 of the rows.
!TileA = memref<64x64xf16, #workgroup>
!TileB = memref<64x128xf16, #workgroup>
!TileC = memref<64x128xf32, #workgroup>
!OperandA = !nvgpu.warpgroup.descriptor<tensor = !TileA>
!OperandB = !nvgpu.warpgroup.descriptor<tensor = !TileB>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>>

#stage = affine_map<(step) -> (step mod ${STAGES})>
#offset_of_a = affine_map<(stage, group) -> (stage * 32768 + group * 8192)>
#offset_of_b = affine_map<(stage, box) -> (stage * 32768 + 16384 + box * 8192)>

gpu.module @kernels {
  // Starts the loads of a step, if there is such a step. One thread calls it.
  func.func @load(%a: !MapA, %b: !MapB, %full: !Barriers, %top: index, %left: index, %step: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %depth = arith.constant ${K} : index
    %stage_bytes = arith.constant 32768 : index
    %memory = gpu.dynamic_shared_memory : !Bytes
    %k = affine.apply affine_map<(step) -> (step * 64)>(%step)
    %exists = arith.cmpi ult, %k, %depth : index
    scf.if %exists {
      %stage = affine.apply #stage(%step)
      nvgpu.mbarrier.arrive.expect_tx %full[%stage], %stage_bytes : !Barriers
      %at_a = affine.apply #offset_of_a(%stage, %c0)
      %box_a = memref.view %memory[%at_a][] : !Bytes to !BoxA
      // Coordinates start with the innermost.
      nvgpu.tma.async.load %a[%k, %top], %full[%stage] to %box_a : !MapA, !Barriers -> !BoxA
      scf.for %box = %c0 to %c2 step %c1 {
        %column = affine.apply affine_map<(left, box) -> (left + box * 64)>(%left, %box)
        %at_b = affine.apply #offset_of_b(%stage, %box)
        %box_b = memref.view %memory[%at_b][] : !Bytes to !BoxB
        nvgpu.tma.async.load %b[%column, %k], %full[%stage] to %box_b : !MapB, !Barriers -> !BoxB
      }
    }
    return
  }

  gpu.func @matmul(%a: !MapA, %b: !MapB, %c: !MapC) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %ticks = arith.constant 10000000 : index
    %stages = arith.constant ${STAGES} : index
    %ahead = arith.subi %stages, %c1 : index
    %steps = affine.apply affine_map<() -> (${K} ceildiv 64)>()
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %left = arith.muli %bx, %c128 : index
    %top = arith.muli %by, %c128 : index
    %thread = gpu.thread_id x
    %group = gpu.thread_id y
    %either = arith.ori %thread, %group : index
    %is_leader = arith.cmpi eq, %either, %c0 : index
    %memory = gpu.dynamic_shared_memory : !Bytes

    // A phase ends when the leader has arrived, and so have the bytes that it announced.
    %full = nvgpu.mbarrier.create -> !Barriers
    scf.if %is_leader {
      scf.for %stage = %c0 to %stages step %c1 {
        nvgpu.mbarrier.init %full[%stage], %c1 : !Barriers
      }
      scf.for %step = %c0 to %ahead step %c1 {
        func.call @load(%a, %b, %full, %top, %left, %step)
          : (!MapA, !MapB, !Barriers, index, index, index) -> ()
      }
    }
    gpu.barrier

    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !Sums
    %product = scf.for %step = %c0 to %steps step %c1 iter_args(%sums = %zeros) -> !Sums {
      %stage = affine.apply #stage(%step)
      %round = arith.divui %step, %stages : index
      %parity = arith.index_castui %round : index to i1
      nvgpu.mbarrier.try_wait.parity %full[%stage], %parity, %ticks : !Barriers

      %at_a = affine.apply #offset_of_a(%stage, %group)
      %at_b = affine.apply #offset_of_b(%stage, %c0)
      %tile_a = memref.view %memory[%at_a][] : !Bytes to !TileA
      %tile_b = memref.view %memory[%at_b][] : !Bytes to !TileB
      %lhs = nvgpu.warpgroup.generate.descriptor %tile_a, %a : !TileA, !MapA -> !OperandA
      %rhs = nvgpu.warpgroup.generate.descriptor %tile_b, %b : !TileB, !MapB -> !OperandB
      // This leaves one group of wgmma in flight: its own.
      %new_sums = nvgpu.warpgroup.mma %lhs, %rhs, %sums {transposeB, waitGroup = 1}
        : !OperandA, !OperandB, !Sums -> !Sums

      // Once every warp is here, the stage of the step before is free.
      gpu.barrier
      scf.if %is_leader {
        %next = arith.addi %step, %ahead : index
        func.call @load(%a, %b, %full, %top, %left, %next)
          : (!MapA, !MapB, !Barriers, index, index, index) -> ()
      }
      scf.yield %new_sums : !Sums
    }

    // The result takes the place of the first two stages, which either warpgroup may still read.
    nvvm.wgmma.wait.group.sync.aligned 0
    gpu.barrier
    %at_c = affine.apply affine_map<(group) -> (group * 32768)>(%group)
    %tile_c = memref.view %memory[%at_c][] : !Bytes to !TileC
    nvgpu.warpgroup.mma.store %product, %tile_c : !Sums to !TileC

    // TMA reads through the async proxy, which sees a thread's stores only after its fence.
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
    gpu.barrier
    scf.if %is_leader {
      %box_c = memref.view %memory[%c0][] : !Bytes to !BoxC
      nvgpu.tma.async.store %box_c to %c[%left, %top] : !BoxC -> !MapC
      // Workgroup memory must outlive the store's reads.
      nvvm.cp.async.bulk.commit.group
      nvvm.cp.async.bulk.wait_group 0 {read}
    }
    gpu.return
  }
}

func.func @matmul(%host_a: !A, %host_b: !B, %host_c: !C) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %a = gpu.alloc () : !A
  %b = gpu.alloc () : !B
  %c = gpu.alloc () : !C
  gpu.memcpy %a, %host_a : !A, !A
  gpu.memcpy %b, %host_b : !B, !B

  %any_a = memref.cast %a : !A to memref<*xf16>
  %any_b = memref.cast %b : !B to memref<*xf16>
  %any_c = memref.cast %c : !C to memref<*xf32>
  %map_a = nvgpu.tma.create.descriptor %any_a box[%c128, %c64] : memref<*xf16> -> !MapA
  %map_b = nvgpu.tma.create.descriptor %any_b box[%c64, %c64] : memref<*xf16> -> !MapB
  %map_c = nvgpu.tma.create.descriptor %any_c box[%c128, %c128] : memref<*xf32> -> !MapC

  %columns = affine.apply affine_map<() -> (${N} ceildiv 128)>()
  %rows = affine.apply affine_map<() -> (${M} ceildiv 128)>()
  %size = affine.apply affine_map<() -> (${STAGES} * 32768)>()
  %bytes = arith.index_cast %size : index to i32
  gpu.launch_func @kernels::@matmul blocks in (%columns, %rows, %c1) threads in (%c128, %c2, %c1)
    dynamic_shared_memory_size %bytes args(%map_a : !MapA, %map_b : !MapB, %map_c : !MapC)

  gpu.memcpy %host_c, %c : !C, !C
  gpu.dealloc %a : !A
  gpu.dealloc %b : !B
  gpu.dealloc %c : !C
  return
}

// With no --input the arguments are random. The host takes its own product from the device's.
func.func @main(%a: !A, %b: !B, %c: !C) {
  call @matmul(%a, %b, %c) : (!A, !B, !C) -> ()
  linalg.negf ins(%c : !C) outs(%c : !C)
  linalg.matmul ins(%a, %b : !A, !B) outs(%c : !C)

  %zero = arith.constant 0 : i32
  %tolerance = arith.constant 1.0e-3 : f32
  %count = memref.alloca() : memref<i32>
  memref.store %zero, %count[] : memref<i32>
  linalg.reduce ins(%c : !C) outs(%count : memref<i32>) dimensions = [0, 1]
    (%difference: f32, %so_far: i32) {
      %error = math.absf %difference : f32
      %is_wrong = arith.cmpf ugt, %error, %tolerance : f32
      %one_if_wrong = arith.extui %is_wrong : i1 to i32
      %sum = arith.addi %so_far, %one_if_wrong : i32
      linalg.yield %sum : i32
    }
  %wrong = memref.load %count[] : memref<i32>
  // CHECK: elements that differ from the host's: 0{{$}}
  vector.print str "elements that differ from the host's: "
  vector.print %wrong : i32
  return
}
