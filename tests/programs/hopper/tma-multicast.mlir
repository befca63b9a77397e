// In each cluster of four, block 0 loads a row for blocks 0 and 2, and block 2 a row for blocks 1
// and 3, but not for itself. Then each block loads a row that is only its own.
// REQUIRES: cpu || tma
// ARGS: --input iota --input 0 --output arg1:-
// CHECK: 8x2xi32=3,35,11,39,3,43,11,47,19,51,27,55,19,59,27,63

!Box = memref<1x4xi32, 3>
!Map = !nvgpu.tensormap.descriptor<tensor = !Box, swizzle = none, l2promo = none, oob = zero,
                                   interleave = none>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!Shared = !llvm.ptr<3>
!Rows = memref<16x4xi32>

func.func @main(%host: !Rows, %out: memref<8x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %rows = gpu.alloc () : !Rows
  gpu.memcpy %rows, %host : !Rows, !Rows
  %any = memref.cast %rows : !Rows to memref<*xi32>
  %map = nvgpu.tma.create.descriptor %any box[%c1, %c4] : memref<*xi32> -> !Map
  gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c4, %ny = %c1, %nz = %c1)
             blocks(%bx, %by, %bz) in (%gx = %c8, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             workgroup(%common: !Box, %own: !Box) {
    %bytes = arith.constant 32 : index
    %zero = arith.constant 0 : i32
    %true = arith.constant true
    %b = nvgpu.mbarrier.create -> !Barriers
    nvgpu.mbarrier.init %b[%c0], %c1 : !Barriers
    nvvm.cluster.arrive
    nvvm.cluster.wait

    %rank = gpu.cluster_block_id x
    %is_0 = arith.cmpi eq, %rank, %c0 : index
    %is_2 = arith.cmpi eq, %rank, %c2 : index
    %even_blocks = arith.constant 5 : i16
    %odd_blocks = arith.constant 10 : i16
    nvgpu.tma.async.load %map[%c0, %bx], %b[%c0] to %common multicast_mask = %even_blocks,
      predicate = %is_0 : !Map, !Barriers -> !Box
    scf.if %is_2 {
      nvgpu.tma.async.load %map[%c0, %bx], %b[%c0] to %common multicast_mask = %odd_blocks
        : !Map, !Barriers -> !Box
    }

    %m = builtin.unrealized_conversion_cast %map : !Map to !llvm.ptr
    %start = memref.extract_aligned_pointer_as_index %own : !Box -> index
    %own_address = arith.index_cast %start : index to i64
    %to = llvm.inttoptr %own_address : i64 to !Shared
    %address = nvgpu.mbarrier.get %b[%c0] : !Barriers -> i64
    %barrier = llvm.inttoptr %address : i64 to !Shared
    %later = arith.addi %bx, %c8 : index
    %row = arith.index_cast %later : index to i32
    %evict_first = arith.constant 0x12F0000000000000 : i64
    nvvm.cp.async.bulk.tensor.prefetch %m, box[%zero, %row] : !llvm.ptr
    nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %barrier, box[%zero, %row]
      l2_cache_hint = %evict_first {isCTAOnly = true} : !Shared, !llvm.ptr

    nvgpu.mbarrier.arrive.expect_tx %b[%c0], %bytes : !Barriers
    scf.while : () -> () {
      %is_over = nvvm.mbarrier.try_wait %barrier, %zero {scope = #nvvm.mem_scope<cluster>}
        : !Shared, i32 -> i1
      %is_pending = arith.xori %is_over, %true : i1
      scf.condition(%is_pending)
    } do {
      scf.yield
    }
    %of_common = memref.load %common[%c0, %c3] : !Box
    %of_own = memref.load %own[%c0, %c3] : !Box
    memref.store %of_common, %out[%bx, %c0] : memref<8x2xi32>
    memref.store %of_own, %out[%bx, %c1] : memref<8x2xi32>
    nvvm.cluster.arrive
    nvvm.cluster.wait
    gpu.terminator
  }
  return
}
