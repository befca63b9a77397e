// The tensor memory accelerator loads a 4x8 box of a matrix into workgroup memory.
// REQUIRES: cpu || tma

!Tile = memref<4x8xf32, 3>
!Barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!Map = !nvgpu.tensormap.descriptor<tensor = !Tile, swizzle = none, l2promo = none, oob = zero,
    interleave = none>

memref.global "private" @tile : !Tile {alignment = 128}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %host = memref.alloc() : memref<16x16xf32>
  scf.forall (%i, %j) in (16, 16) {
    %n = affine.apply affine_map<(i, j) -> (i * 100 + j)>(%i, %j)
    %whole = arith.index_cast %n : index to i32
    %v = arith.sitofp %whole : i32 to f32
    memref.store %v, %host[%i, %j] : memref<16x16xf32>
  }
  %device = gpu.alloc () : memref<16x16xf32>
  gpu.memcpy %device, %host : memref<16x16xf32>, memref<16x16xf32>
  %source = memref.cast %device : memref<16x16xf32> to memref<*xf32>
  %map = nvgpu.tma.create.descriptor %source box[%c4, %c8] : memref<*xf32> -> !Map
  %out = memref.alloc() : memref<4x8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c4, %sz = %c1) {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c128 = arith.constant 128 : index
    %c10000000 = arith.constant 10000000 : index
    %tile = memref.get_global @tile : !Tile
    %barrier = nvgpu.mbarrier.create -> !Barrier
    %id = arith.addi %tx, %ty : index
    %first = arith.cmpi eq, %id, %c0 : index
    scf.if %first {
      nvgpu.mbarrier.init %barrier[%c0], %c1 : !Barrier
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    }
    gpu.barrier
    scf.if %first {
      nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %c128 : !Barrier
      // The coordinates are the column, then the row.
      nvgpu.tma.async.load %map[%c8, %c3], %barrier[%c0] to %tile : !Map, !Barrier -> !Tile
    }
    %phase = arith.constant false
    nvgpu.mbarrier.try_wait.parity %barrier[%c0], %phase, %c10000000 : !Barrier
    %v = memref.load %tile[%ty, %tx] : !Tile
    memref.store %v, %out[%ty, %tx] : memref<4x8xf32>
    gpu.terminator
  }
  // CHECK: [308, 309, 310, 311, 312, 313, 314, 315]
  // CHECK-NEXT: [408, 409, 410, 411, 412, 413, 414, 415]
  // CHECK-NEXT: [508, 509, 510, 511, 512, 513, 514, 515]
  // CHECK-NEXT: [608, 609, 610, 611, 612, 613, 614, 615]
  %out_any = memref.cast %out : memref<4x8xf32> to memref<*xf32>
  func.call @printMemrefF32(%out_any) : (memref<*xf32>) -> ()
  return
}

func.func private @printMemrefF32(memref<*xf32>)
