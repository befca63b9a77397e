// A producer warp feeds one warpgroup through two stages. The tests break one line at a time.

#workgroup = #gpu.address_space<workgroup>
!Bytes = memref<?xi8, #workgroup>
!Tile = memref<64x64xf16, #workgroup>
!Result = memref<64x64xf32, #workgroup>
!Map = !nvgpu.tensormap.descriptor<tensor = !Tile, swizzle = swizzle_128b, l2promo = none,
                                   oob = zero, interleave = none>
!ResultMap = !nvgpu.tensormap.descriptor<tensor = !Result, swizzle = none, l2promo = none,
                                         oob = zero, interleave = none>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #workgroup, num_barriers = 2>
!Operand = !nvgpu.warpgroup.descriptor<tensor = !Tile>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
#offset = affine_map<(step) -> (step mod 2 * 8192)>

func.func @main(%in: memref<384x64xf16>, %out: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c160 = arith.constant 160 : index
  %size = arith.constant 33792 : i32
  %any_in = memref.cast %in : memref<384x64xf16> to memref<*xf16>
  %any_out = memref.cast %out : memref<64x64xf32> to memref<*xf32>
  %map = nvgpu.tma.create.descriptor %any_in box[%c64, %c64] : memref<*xf16> -> !Map
  %result_map = nvgpu.tma.create.descriptor %any_out box[%c64, %c64] : memref<*xf32> -> !ResultMap
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c160, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %size {
    %true = arith.constant true
    %bytes = arith.constant 8192 : index
    %consumers = arith.constant 128 : index
    %memory = gpu.dynamic_shared_memory : !Bytes
    %full = nvgpu.mbarrier.create -> !Barriers
    %empty = nvgpu.mbarrier.create -> !Barriers
    %is_producer = arith.cmpi eq, %tx, %c128 : index
    %is_consumer = arith.cmpi ult, %tx, %c128 : index
    scf.if %is_producer {
      scf.for %stage = %c0 to %c2 step %c1 {
        nvgpu.mbarrier.init %full[%stage], %c1 : !Barriers
        nvgpu.mbarrier.init %empty[%stage], %consumers : !Barriers
      }
    }
    gpu.barrier // publishes the mbarriers

    scf.if %is_producer {
      scf.for %step = %c0 to %c6 step %c1 {
        %stage = arith.remui %step, %c2 : index
        %lap = arith.divui %step, %c2 : index
        %parity = arith.index_castui %lap : index to i1
        %last_parity = arith.xori %parity, %true : i1
        nvgpu.mbarrier.try_wait.parity %empty[%stage], %last_parity, %c64 : !Barriers
        %at = affine.apply #offset(%step)
        %row = arith.muli %step, %c64 : index
        %tile = memref.view %memory[%at][] : !Bytes to !Tile
        nvgpu.mbarrier.arrive.expect_tx %full[%stage], %bytes : !Barriers
        nvgpu.tma.async.load %map[%c0, %row], %full[%stage] to %tile : !Map, !Barriers -> !Tile
      }
    }

    scf.if %is_consumer {
      %zeros = nvgpu.warpgroup.mma.init.accumulator -> !Sums
      %total = scf.for %step = %c0 to %c6 step %c1 iter_args(%sums = %zeros) -> !Sums {
        %stage = arith.remui %step, %c2 : index
        %lap = arith.divui %step, %c2 : index
        %parity = arith.index_castui %lap : index to i1
        nvgpu.mbarrier.try_wait.parity %full[%stage], %parity, %c64 : !Barriers
        %at = affine.apply #offset(%step)
        %tile = memref.view %memory[%at][] : !Bytes to !Tile
        %both = nvgpu.warpgroup.generate.descriptor %tile, %map : !Tile, !Map -> !Operand
        %next = nvgpu.warpgroup.mma %both, %both, %sums {transposeB, waitGroup = 0}
          : !Operand, !Operand, !Sums -> !Sums
        %token = nvgpu.mbarrier.arrive %empty[%stage] : !Barriers -> !nvgpu.mbarrier.token
        scf.yield %next : !Sums
      }

      %id = arith.constant 1 : i32
      %count = arith.constant 128 : i32
      %result_at = arith.constant 16384 : index
      %result = memref.view %memory[%result_at][] : !Bytes to !Result
      nvgpu.warpgroup.mma.store %total, %result : !Sums to !Result
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
      nvvm.barrier id = %id number_of_threads = %count
      %is_first = arith.cmpi eq, %tx, %c0 : index
      scf.if %is_first {
        %zero = arith.constant 0.0 : f32
        nvgpu.tma.async.store %result to %result_map[%c0, %c0] : !Result -> !ResultMap
        nvvm.cp.async.bulk.commit.group
        nvvm.cp.async.bulk.wait_group 0 {read}
        memref.store %zero, %result[%c1, %c1] : !Result // reuses the tile
      }
    }
    gpu.terminator
  }
  return
}
