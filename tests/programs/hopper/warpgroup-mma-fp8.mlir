// A tensor map of fp8, and nvgpu.warpgroup.mma on that: X times its transpose, for small integers.
// REQUIRES: cpu || wgmma
// ARGS: --input 0 --expect arg0:0

#workgroup = #gpu.address_space<workgroup>
!X = memref<64x128xf8E4M3FN>
!C = memref<64x64xf32>
!Tile = memref<64x128xf8E4M3FN, #workgroup>
!Map = !nvgpu.tensormap.descriptor<tensor = !Tile, swizzle = swizzle_128b, l2promo = none,
                                   oob = zero, interleave = none>
!Barrier = !nvgpu.mbarrier.group<memorySpace = #workgroup>
!Lhs = !nvgpu.warpgroup.descriptor<tensor = !Tile>
!Rhs = !nvgpu.warpgroup.descriptor<tensor = memref<128x64xf8E4M3FN, #workgroup>>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

func.func @main(%c: !C) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %host = memref.alloc() : !X
  affine.for %i = 0 to 64 {
    affine.for %k = 0 to 128 {
      %number = affine.apply affine_map<(i, k) -> ((i * 5 + k * 3 + k floordiv 9) mod 7)>(%i, %k)
      %integer = arith.index_cast %number : index to i32
      %element = arith.sitofp %integer : i32 to f8E4M3FN
      affine.store %element, %host[%i, %k] : !X
    }
  }
  %x = gpu.alloc () : !X
  gpu.memcpy %x, %host : !X, !X
  %any = memref.cast %x : !X to memref<*xf8E4M3FN>
  %map = nvgpu.tma.create.descriptor %any box[%c64, %c128] : memref<*xf8E4M3FN> -> !Map
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1)
             workgroup(%tile : !Tile) {
    %even = arith.constant false
    %bytes = arith.constant 8192 : index
    %full = nvgpu.mbarrier.create -> !Barrier
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      nvgpu.mbarrier.init %full[%c0], %c1 : !Barrier
      nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes : !Barrier
      nvgpu.tma.async.load %map[%c0, %c0], %full[%c0] to %tile : !Map, !Barrier -> !Tile
    }
    gpu.barrier
    nvgpu.mbarrier.try_wait.parity %full[%c0], %even, %bytes : !Barrier
    %lhs = nvgpu.warpgroup.generate.descriptor %tile, %map : !Tile, !Map -> !Lhs
    %rhs = nvgpu.warpgroup.generate.descriptor %tile, %map : !Tile, !Map -> !Rhs
    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !Sums
    %sums = nvgpu.warpgroup.mma %lhs, %rhs, %zeros {waitGroup = 0} : !Lhs, !Rhs, !Sums -> !Sums
    nvgpu.warpgroup.mma.store %sums, %c : !Sums to !C
    gpu.terminator
  }

  linalg.negf ins(%c : !C) outs(%c : !C)
  linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>,
                                 affine_map<(i, j, k) -> (i, j)>]
    ins(%host, %host : !X, !X) outs(%c : !C)
  return
}
