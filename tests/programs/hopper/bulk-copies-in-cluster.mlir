// Block 0 multicasts global memory that it has just written to blocks 1 and 3. Each of those then
// copies a half to the block before it.
// REQUIRES: cpu || tma
// ARGS: --grid 4 --cluster 4 --input iota --input 0 --output arg1:-
// CHECK: 4x4xi32=99,1,2,3,99,1,2,3,4,5,6,7,99,1,2,3

!Global = !llvm.ptr<1>
!Shared = !llvm.ptr<3>
!Remote = !llvm.ptr<7>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16} : !llvm.array<8 x i32>

  gpu.func @copies(%source: memref<8xi32>, %out: memref<4x4xi32>) kernel {
    %left = arith.constant 0 : index
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c16 = arith.constant 16 : i32
    %c32 = arith.constant 32 : i32
    %c99 = arith.constant 99 : i32
    %true = arith.constant true
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %is_odd = arith.trunci %rank : i32 to i1
    %tile = llvm.mlir.addressof @tile : !Shared
    %b = llvm.mlir.addressof @barrier : !Shared
    %bytes = arith.select %is_odd, %c32, %c16 : i32
    nvvm.mbarrier.init %b, %c1 : !Shared, i32
    nvvm.mbarrier.arrive.expect_tx %b, %bytes : !Shared, i32
    nvvm.cluster.arrive
    nvvm.cluster.wait

    %is_first = arith.cmpi eq, %rank, %c0 : i32
    scf.if %is_first {
      memref.store %c99, %source[%left] : memref<8xi32>
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.global>}
      %start = memref.extract_aligned_pointer_as_index %source : memref<8xi32> -> index
      %address = arith.index_cast %start : index to i64
      %in = llvm.inttoptr %address : i64 to !Global
      %odd_blocks = arith.constant 10 : i16
      %own = nvvm.mapa %tile, %rank : !Shared -> !Remote
      nvvm.cp.async.bulk.shared.cluster.global %own, %in, %b, %c32 multicast_mask = %odd_blocks
        : !Remote, !Global
    }
    scf.while : () -> () {
      %is_over = nvvm.mbarrier.try_wait %b, %c0 {scope = #nvvm.mem_scope<cluster>}
        : !Shared, i32 -> i1
      %is_pending = arith.xori %is_over, %true : i1
      scf.condition(%is_pending)
    } do {
      scf.yield
    }

    scf.if %is_odd {
      %before = arith.subi %rank, %c1 : i32
      %half = llvm.getelementptr %tile[%before] : (!Shared, i32) -> !Shared, i64
      %its_tile = nvvm.mapa %tile, %before : !Shared -> !Remote
      // The barrier that is signalled is the one at that offset in the destination's block.
      nvvm.cp.async.bulk.shared.cluster.shared.cta %its_tile, %half, %b, %c16 : !Remote, !Shared
    }
    %row = llvm.load %tile : !Shared -> vector<4xi32>
    %block = gpu.block_id x
    vector.store %row, %out[%block, %left] : memref<4x4xi32>, vector<4xi32>
    nvvm.cluster.arrive
    nvvm.cluster.wait
    gpu.return
  }
}
