// nvgpu's TMA ops of each rank load a box from across a tensor's low edges, and store it across the
// high ones. The five tensors are views of one buffer. Copies with a false predicate do nothing.
// REQUIRES: cpu || tma
// ARGS: --input iota

!Barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!Box1 = memref<8xf32, 3>
!Box2 = memref<2x8xf32, 3>
!Box3 = memref<2x1x8xf32, 3>
!Box4 = memref<1x2x1x8xf32, 3>
!Box5 = memref<2x1x1x2x8xf32, 3>
!Map1 = !nvgpu.tensormap.descriptor<tensor = !Box1, swizzle = none, l2promo = none, oob = zero,
                                    interleave = none>
!Map2 = !nvgpu.tensormap.descriptor<tensor = !Box2, swizzle = none, l2promo = l2promo_64b,
                                    oob = nan, interleave = none>
!Map3 = !nvgpu.tensormap.descriptor<tensor = !Box3, swizzle = none, l2promo = l2promo_128b,
                                    oob = zero, interleave = none>
!Map4 = !nvgpu.tensormap.descriptor<tensor = !Box4, swizzle = none, l2promo = l2promo_256b,
                                    oob = zero, interleave = none>
!Map5 = !nvgpu.tensormap.descriptor<tensor = !Box5, swizzle = none, l2promo = none, oob = zero,
                                    interleave = none>
!Words = memref<2x2x2x2x8xf32>
!Any = memref<*xf32>

func.func @main(%host: !Words) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %t5 = gpu.alloc () : !Words
  gpu.memcpy %t5, %host : !Words, !Words
  %t4 = memref.collapse_shape %t5 [[0, 1], [2], [3], [4]] : !Words into memref<4x2x2x8xf32>
  %t3 = memref.collapse_shape %t5 [[0, 1], [2, 3], [4]] : !Words into memref<4x4x8xf32>
  %t2 = memref.collapse_shape %t5 [[0, 1, 2], [3, 4]] : !Words into memref<8x16xf32>
  %t1 = memref.collapse_shape %t5 [[0, 1, 2, 3, 4]] : !Words into memref<128xf32>
  %u1 = memref.cast %t1 : memref<128xf32> to !Any
  %u2 = memref.cast %t2 : memref<8x16xf32> to !Any
  %u3 = memref.cast %t3 : memref<4x4x8xf32> to !Any
  %u4 = memref.cast %t4 : memref<4x2x2x8xf32> to !Any
  %u5 = memref.cast %t5 : !Words to !Any
  %m1 = nvgpu.tma.create.descriptor %u1 box[%c8] : !Any -> !Map1
  %m2 = nvgpu.tma.create.descriptor %u2 box[%c2, %c8] : !Any -> !Map2
  %m3 = nvgpu.tma.create.descriptor %u3 box[%c2, %c1, %c8] : !Any -> !Map3
  %m4 = nvgpu.tma.create.descriptor %u4 box[%c1, %c2, %c1, %c8] : !Any -> !Map4
  %m5 = nvgpu.tma.create.descriptor %u5 box[%c2, %c1, %c1, %c2, %c8] : !Any -> !Map5

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1)
             workgroup(%b1: !Box1, %b2: !Box2, %b3: !Box3, %b4: !Box4, %b5: !Box5) {
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c6 = arith.constant 6 : index
    %c124 = arith.constant 124 : index
    %bytes = arith.constant 352 : index
    %m_1 = arith.constant -1 : index
    %m_4 = arith.constant -4 : index
    %even = arith.constant false
    %p = arith.cmpi eq, %tx, %c1 : index
    %never = arith.cmpi eq, %tx, %c2 : index
    %b = nvgpu.mbarrier.create -> !Barrier
    nvgpu.mbarrier.init %b[%c0], %c1, predicate = %p : !Barrier
    nvgpu.tma.fence.descriptor %m1 : !Map1
    nvgpu.tma.prefetch.descriptor %m2 : !Map2
    nvgpu.tma.prefetch.descriptor %m3, predicate = %p : !Map3
    gpu.barrier

    nvgpu.mbarrier.arrive.expect_tx %b[%c0], %bytes, predicate = %p : !Barrier
    nvgpu.tma.async.load %m1[%m_4], %b[%c0] to %b1, predicate = %p : !Map1, !Barrier -> !Box1
    nvgpu.tma.async.load %m2[%m_4, %c1], %b[%c0] to %b2, predicate = %p : !Map2, !Barrier -> !Box2
    nvgpu.tma.async.load %m3[%c0, %c3, %m_1], %b[%c0] to %b3, predicate = %p
      : !Map3, !Barrier -> !Box3
    nvgpu.tma.async.load %m4[%c4, %c1, %m_1, %c2], %b[%c0] to %b4, predicate = %p
      : !Map4, !Barrier -> !Box4
    nvgpu.tma.async.load %m5[%c0, %m_1, %c1, %c0, %c0], %b[%c0] to %b5, predicate = %p
      : !Map5, !Barrier -> !Box5
    nvgpu.mbarrier.try_wait.parity %b[%c0], %even, %bytes : !Barrier

    nvgpu.tma.async.store %b1 to %m1[%c124], predicate = %p : !Box1 -> !Map1
    nvgpu.tma.async.store %b2 to %m2[%c8, %c6], predicate = %never : !Box2 -> !Map2
    nvgpu.tma.async.store %b2 to %m2[%c0, %c0], predicate = %p : !Box2 -> !Map2
    nvgpu.tma.async.store %b3 to %m3[%c4, %c3, %c1], predicate = %p : !Box3 -> !Map3
    nvgpu.tma.async.store %b4 to %m4[%c0, %c0, %c0, %c1], predicate = %p : !Box4 -> !Map4
    scf.if %p {
      nvgpu.tma.async.store %b5 to %m5[%c0, %c0, %c0, %c1, %c1] : !Box5 -> !Map5
    }
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    gpu.terminator
  }
  %rows = memref.alloc() : memref<8x16xf32>
  gpu.memcpy %rows, %t2 : memref<8x16xf32>, memref<8x16xf32>
  scf.for %row = %c0 to %c8 step %c1 {
    %words = vector.load %rows[%row, %c0] : memref<8x16xf32>, vector<16xf32>
    vector.print %words : vector<16xf32>
  }
  return
}

// CHECK: ( nan, nan, nan, nan, 16, 17, 18, 19, 8, 9, 10, 11, 12, 13, 14, 15 )
// CHECK-NEXT: ( nan, nan, nan, nan, 32, 33, 34, 35, 24, 25, 26, 27, 28, 29, 30, 31 )
// CHECK-NEXT: ( 0, 0, 0, 0, 0, 0, 0, 0, 40, 41, 42, 43, 44, 45, 46, 47 )
// CHECK-NEXT: ( 76, 77, 78, 79, 0, 0, 0, 0, 56, 57, 58, 59, 0, 0, 0, 0 )
// CHECK-NEXT: ( 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79 )
// CHECK-NEXT: ( 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 24, 25, 26, 27 )
// CHECK-NEXT: ( 0, 0, 0, 0, 0, 0, 0, 0, 16, 17, 18, 19, 20, 21, 22, 23 )
// CHECK-NEXT: ( 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 0, 0, 0, 0 )
