// nvgpu.warpgroup.mma with its operands along k and across it, on a k of two boxes, in the second
// warpgroup of a block. A square matrix X in two boxes is multiplied by itself.
// REQUIRES: cpu || wgmma

#workgroup = #gpu.address_space<workgroup>
!X = memref<128x128xf16>
!C = memref<128x128xf32>
!Bytes = memref<?xi8, #workgroup>
!Tile = memref<128x128xf16, #workgroup>
!Box = memref<128x64xf16, #workgroup>
!Map = !nvgpu.tensormap.descriptor<tensor = !Box, swizzle = swizzle_128b, l2promo = none,
                                   oob = zero, interleave = none>
!Barrier = !nvgpu.mbarrier.group<memorySpace = #workgroup>
!Operand = !nvgpu.warpgroup.descriptor<tensor = !Tile>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<128x128xf32>>
#ik = affine_map<(i, j, k) -> (i, k)>
#ki = affine_map<(i, j, k) -> (k, i)>
#jk = affine_map<(i, j, k) -> (j, k)>
#kj = affine_map<(i, j, k) -> (k, j)>
#ij = affine_map<(i, j, k) -> (i, j)>

func.func @report(%differences: !C) {
  %zero = arith.constant 0.0 : f32
  %tolerance = arith.constant 1.0e-3 : f32
  %worst = memref.alloca() : memref<f32>
  memref.store %zero, %worst[] : memref<f32>
  linalg.abs ins(%differences : !C) outs(%differences : !C)
  linalg.reduce { arith.maximumf } ins(%differences : !C) outs(%worst : memref<f32>)
    dimensions = [0, 1]
  %error = memref.load %worst[] : memref<f32>
  %agrees = arith.cmpf olt, %error, %tolerance : f32
  vector.print str "agrees with the host: "
  vector.print %agrees : i1
  return
}

func.func @main(%host: !X, %plain: !C, %right_turned: !C, %left_turned: !C) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %size = arith.constant 32768 : i32
  %x = gpu.alloc () : !X
  gpu.memcpy %x, %host : !X, !X
  %any = memref.cast %x : !X to memref<*xf16>
  %map = nvgpu.tma.create.descriptor %any box[%c128, %c64] : memref<*xf16> -> !Map
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %size {
    %even = arith.constant false
    %half = arith.constant 16384 : index
    %bytes = arith.constant 32768 : index
    %memory = gpu.dynamic_shared_memory : !Bytes
    %left = memref.view %memory[%c0][] : !Bytes to !Box
    %right = memref.view %memory[%half][] : !Bytes to !Box
    %full = nvgpu.mbarrier.create -> !Barrier
    %is_first = arith.cmpi eq, %tx, %c0 : index
    nvgpu.mbarrier.init %full[%c0], %c1, predicate = %is_first : !Barrier
    gpu.barrier
    scf.if %is_first {
      nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes : !Barrier
      nvgpu.tma.async.load %map[%c0, %c0], %full[%c0] to %left : !Map, !Barrier -> !Box
      nvgpu.tma.async.load %map[%c64, %c0], %full[%c0] to %right : !Map, !Barrier -> !Box
      // A constant predicate.
      nvgpu.tma.async.load %map[%c0, %c0], %full[%c0] to %right, predicate = %even
        : !Map, !Barrier -> !Box
    }
    %multiplies = arith.cmpi uge, %tx, %c128 : index
    scf.if %multiplies {
      nvgpu.mbarrier.try_wait.parity %full[%c0], %even, %bytes : !Barrier
      %both = nvgpu.warpgroup.generate.descriptor %left, %map : !Box, !Map -> !Operand
      %zeros = nvgpu.warpgroup.mma.init.accumulator -> !Sums
      %0 = nvgpu.warpgroup.mma %both, %both, %zeros {transposeB, waitGroup = 0}
        : !Operand, !Operand, !Sums -> !Sums
      nvgpu.warpgroup.mma.store %0, %plain : !Sums to !C
      %1 = nvgpu.warpgroup.mma %both, %both, %zeros {waitGroup = 0}
        : !Operand, !Operand, !Sums -> !Sums
      nvgpu.warpgroup.mma.store %1, %right_turned : !Sums to !C
      %2 = nvgpu.warpgroup.mma %both, %both, %zeros {transposeA, transposeB, waitGroup = 0}
        : !Operand, !Operand, !Sums -> !Sums
      nvgpu.warpgroup.mma.store %2, %left_turned : !Sums to !C
    }
    gpu.terminator
  }

  linalg.negf ins(%plain : !C) outs(%plain : !C)
  linalg.matmul ins(%host, %host : !X, !X) outs(%plain : !C)
  linalg.negf ins(%right_turned : !C) outs(%right_turned : !C)
  linalg.matmul indexing_maps = [#ik, #jk, #ij] ins(%host, %host : !X, !X) outs(%right_turned : !C)
  linalg.negf ins(%left_turned : !C) outs(%left_turned : !C)
  linalg.matmul indexing_maps = [#ki, #kj, #ij] ins(%host, %host : !X, !X) outs(%left_turned : !C)
  // CHECK-COUNT-3: agrees with the host: 1
  call @report(%plain) : (!C) -> ()
  call @report(%right_turned) : (!C) -> ()
  call @report(%left_turned) : (!C) -> ()
  return
}
