// nvgpu.warpgroup.mma on bf16, with more rows than one wgmma has, against the host's product.
// REQUIRES: cpu || wgmma
// ARGS: -D M=128 -D N=192

#workgroup = #gpu.address_space<workgroup>
!A = memref<${M}x64xbf16>
!B = memref<64x${N}xbf16>
!C = memref<${M}x${N}xf32>
!Bytes = memref<?xi8, #workgroup>
!TileA = memref<${M}x64xbf16, #workgroup>
!TileB = memref<64x${N}xbf16, #workgroup>
!BoxB = memref<64x64xbf16, #workgroup>
!MapA = !nvgpu.tensormap.descriptor<tensor = !TileA, swizzle = swizzle_128b, l2promo = none,
                                    oob = zero, interleave = none>
!MapB = !nvgpu.tensormap.descriptor<tensor = !BoxB, swizzle = swizzle_128b, l2promo = none,
                                    oob = zero, interleave = none>
!Barrier = !nvgpu.mbarrier.group<memorySpace = #workgroup>
!Lhs = !nvgpu.warpgroup.descriptor<tensor = !TileA>
!Rhs = !nvgpu.warpgroup.descriptor<tensor = !TileB>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<${M}x${N}xf32>>

func.func @main(%host_a: !A, %host_b: !B, %c: !C) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %m = arith.constant ${M} : index
  %n = arith.constant ${N} : index
  %a = gpu.alloc () : !A
  %b = gpu.alloc () : !B
  gpu.memcpy %a, %host_a : !A, !A
  gpu.memcpy %b, %host_b : !B, !B
  %any_a = memref.cast %a : !A to memref<*xbf16>
  %any_b = memref.cast %b : !B to memref<*xbf16>
  %map_a = nvgpu.tma.create.descriptor %any_a box[%m, %c64] : memref<*xbf16> -> !MapA
  %map_b = nvgpu.tma.create.descriptor %any_b box[%c64, %c64] : memref<*xbf16> -> !MapB
  %at_b = arith.muli %m, %c128 : index
  %bytes = affine.apply affine_map<() -> ((${M} + ${N}) * 128)>()
  %size = arith.index_cast %bytes : index to i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %size {
    %even = arith.constant false
    %memory = gpu.dynamic_shared_memory : !Bytes
    %tile_a = memref.view %memory[%c0][] : !Bytes to !TileA
    %tile_b = memref.view %memory[%at_b][] : !Bytes to !TileB
    %full = nvgpu.mbarrier.create -> !Barrier
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      nvgpu.mbarrier.init %full[%c0], %c1 : !Barrier
      nvgpu.tma.async.load %map_a[%c0, %c0], %full[%c0] to %tile_a : !MapA, !Barrier -> !TileA
      scf.for %left = %c0 to %n step %c64 {
        %at = affine.apply affine_map<(start, left) -> (start + left * 128)>(%at_b, %left)
        %box = memref.view %memory[%at][] : !Bytes to !BoxB
        nvgpu.tma.async.load %map_b[%left, %c0], %full[%c0] to %box : !MapB, !Barrier -> !BoxB
      }
      nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes : !Barrier
    }
    gpu.barrier
    nvgpu.mbarrier.try_wait.parity %full[%c0], %even, %bytes : !Barrier
    %lhs = nvgpu.warpgroup.generate.descriptor %tile_a, %map_a : !TileA, !MapA -> !Lhs
    %rhs = nvgpu.warpgroup.generate.descriptor %tile_b, %map_b : !TileB, !MapB -> !Rhs
    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !Sums
    %sums = nvgpu.warpgroup.mma %lhs, %rhs, %zeros {transposeB, waitGroup = 0}
      : !Lhs, !Rhs, !Sums -> !Sums
    nvgpu.warpgroup.mma.store %sums, %c : !Sums to !C
    gpu.terminator
  }

  linalg.negf ins(%c : !C) outs(%c : !C)
  linalg.matmul ins(%host_a, %host_b : !A, !B) outs(%c : !C)
  linalg.abs ins(%c : !C) outs(%c : !C)
  %zero = arith.constant 0.0 : f32
  %tolerance = arith.constant 1.0e-4 : f32
  %worst = memref.alloca() : memref<f32>
  memref.store %zero, %worst[] : memref<f32>
  linalg.reduce { arith.maximumf } ins(%c : !C) outs(%worst : memref<f32>) dimensions = [0, 1]
  %error = memref.load %worst[] : memref<f32>
  %agrees = arith.cmpf olt, %error, %tolerance : f32
  // CHECK: agrees with the host: 1
  vector.print str "agrees with the host: "
  vector.print %agrees : i1
  return
}
