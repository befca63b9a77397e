// An mbarrier tracks cp.async. With `noinc` the copies' end is the thread's arrival, and without
// it one more.
// REQUIRES: cpu || tma
// ARGS: --block 4 --input iota --input 0 --output arg1:-
// CHECK: 2x4xi32=15,11,7,3,31,27,23,19

!Shared = !llvm.ptr<3>
!Tile = memref<32xi32, 3>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64

  gpu.func @copies(%in: memref<32xi32>, %out: memref<2x4xi32>) workgroup(%tile: !Tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %even = arith.constant 0 : i32
    %odd = arith.constant 1 : i32
    %threads = arith.constant 4 : i32
    %ticks = arith.constant 1000 : i32
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %b = llvm.mlir.addressof @barrier : !Shared
    nvvm.mbarrier.init %b, %threads, predicate = %is_first : !Shared, i32, i1
    gpu.barrier

    %low = affine.apply affine_map<(t) -> (t * 4)>(%thread)
    %0 = nvgpu.device_async_copy %in[%low], %tile[%low], 4 : memref<32xi32> to !Tile
    nvvm.cp.async.mbarrier.arrive %b {noinc = true} : !Shared
    nvvm.mbarrier.try_wait.parity %b, %even, %ticks : !Shared, i32, i32
    %other_low = affine.apply affine_map<(t) -> (15 - t * 4)>(%thread)
    %first = memref.load %tile[%other_low] : !Tile
    memref.store %first, %out[%c0, %thread] : memref<2x4xi32>

    %high = affine.apply affine_map<(t) -> (16 + t * 4)>(%thread)
    %1 = nvgpu.device_async_copy %in[%high], %tile[%high], 4 : memref<32xi32> to !Tile
    nvvm.cp.async.mbarrier.arrive %b : !Shared
    nvvm.mbarrier.arrive %b : !Shared
    nvvm.mbarrier.try_wait.parity %b, %odd, %ticks : !Shared, i32, i32
    %other_high = affine.apply affine_map<(t) -> (31 - t * 4)>(%thread)
    %second = memref.load %tile[%other_high] : !Tile
    memref.store %second, %out[%c1, %thread] : memref<2x4xi32>
    gpu.return
  }
}
