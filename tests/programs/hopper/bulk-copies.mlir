// Bulk copies in and out of workgroup memory. A wait with `read` frees the source of all but the
// latest groups, and a plain one also makes their writes visible.
// REQUIRES: cpu || tma
// ARGS: --block 1 --input iota --input -1 --output arg1:-
// CHECK: read back 12
// CHECK: 20xi32=8,9,10,11,12,13,14,15,-1,-1,-1,-1,0,1,2,3,77,9,10,11

!Global = !llvm.ptr<1>
!Shared = !llvm.ptr<3>
!Words = memref<20xi32>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16} : !llvm.array<12 x i32>

  func.func @start(%words: !Words) -> !Global {
    %start = memref.extract_aligned_pointer_as_index %words : !Words -> index
    %address = arith.index_cast %start : index to i64
    %pointer = llvm.inttoptr %address : i64 to !Global
    return %pointer : !Global
  }

  gpu.func @copies(%source: !Words, %target: !Words) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c16 = arith.constant 16 : i32
    %c32 = arith.constant 32 : i32
    %c48 = arith.constant 48 : i32
    %c77 = arith.constant 77 : i32
    %evict_first = arith.constant 0x12F0000000000000 : i64
    %in = func.call @start(%source) : (!Words) -> !Global
    %out = func.call @start(%target) : (!Words) -> !Global
    %in8 = llvm.getelementptr %in[8] : (!Global) -> !Global, i32
    %out12 = llvm.getelementptr %out[12] : (!Global) -> !Global, i32
    %out16 = llvm.getelementptr %out[16] : (!Global) -> !Global, i32
    %tile = llvm.mlir.addressof @tile : !Shared
    %tile8 = llvm.getelementptr %tile[8] : (!Shared) -> !Shared, i32
    %b = llvm.mlir.addressof @barrier : !Shared

    nvvm.cp.async.bulk.prefetch %in, %c48 : !Global
    nvvm.mbarrier.init %b, %c1 : !Shared, i32
    nvvm.mbarrier.arrive.expect_tx %b, %c48 : !Shared, i32
    %in_cluster = llvm.addrspacecast %tile : !Shared to !llvm.ptr<7>
    nvvm.cp.async.bulk.shared.cluster.global %in_cluster, %in8, %b, %c32 : !llvm.ptr<7>, !Global
    nvvm.cp.async.bulk.shared.cluster.global %tile8, %in, %b, %c16 l2_cache_hint = %evict_first
      : !Shared, !Global
    nvvm.mbarrier.try_wait.parity %b, %c0, %c77 : !Shared, i32, i32

    nvvm.cp.async.bulk.global.shared.cta %out, %tile, %c32 : !Global, !Shared
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.global.shared.cta %out12, %tile8, %c16 : !Global, !Shared
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 1 {read}
    llvm.store %c77, %tile : i32, !Shared
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    nvvm.cp.async.bulk.global.shared.cta %out16, %tile, %c16 l2_cache_hint = %evict_first
      : !Global, !Shared
    nvvm.cp.async.bulk.commit.group

    // An empty group counts too.
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 3
    %c4 = arith.constant 4 : index
    %word = memref.load %target[%c4] : !Words
    gpu.printf "read back %d\n", %word : i32
    nvvm.cp.async.bulk.wait_group 1
    gpu.return
  }
}
