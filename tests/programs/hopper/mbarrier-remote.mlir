// Each block of a cluster writes to the next one's memory, and signals its mbarrier in each way
// that reaches another block. The barrier's address passes through 32 bits.
// REQUIRES: cpu || tma
// ARGS: --grid 8 --cluster 4 --input -1 --output arg0:-
// CHECK: 8xi32=3,0,1,2,7,4,5,6

!Shared = !llvm.ptr<3>
!Remote = !llvm.ptr<7>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
#cluster = #nvvm.mem_scope<cluster>

gpu.module @kernels {
  llvm.mlir.global internal @mailbox() {addr_space = 3 : i32} : i32

  gpu.func @ring(%out: memref<8xi32>) kernel {
    %c0 = arith.constant 0 : index
    %even = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c4 = arith.constant 4 : i32
    %c6 = arith.constant 6 : i32
    %true = arith.constant true
    %barriers = nvgpu.mbarrier.create -> !Barriers
    %address = nvgpu.mbarrier.get %barriers[%c0] : !Barriers -> i32
    %own = llvm.inttoptr %address : i32 to !Shared
    nvvm.mbarrier.init %own, %c6 : !Shared, i32
    nvvm.cluster.arrive
    nvvm.cluster.wait

    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %after = arith.addi %rank, %c1 : i32
    %next = arith.remui %after, %c4 : i32
    %b = nvvm.mapa %own, %next : !Shared -> !Remote
    nvvm.mbarrier.expect_tx %b, %c4 {scope = #cluster} : !Remote, i32
    nvvm.mbarrier.arrive %b, %c2 {scope = #cluster, relaxed = true} : !Remote
    nvvm.mbarrier.arrive.expect_tx %b, %c1 {scope = #cluster} : !Remote, i32
    nvvm.mbarrier.arrive_drop.expect_tx %b, %c1 {scope = #cluster} : !Remote, i32
    nvvm.mbarrier.arrive_drop %b {scope = #cluster} : !Remote
    nvvm.mbarrier.complete_tx %b, %c6 {scope = #cluster} : !Remote, i32
    %mailbox = llvm.mlir.addressof @mailbox : !Shared
    %its_mailbox = nvvm.mapa %mailbox, %next : !Shared -> !Remote
    %id = nvvm.read.ptx.sreg.ctaid.x : i32
    llvm.store %id, %its_mailbox : i32, !Remote
    nvvm.mbarrier.arrive %b {scope = #cluster} : !Remote

    scf.while : () -> () {
      %is_over = nvvm.mbarrier.test.wait %own, %even {scope = #cluster} : !Shared, i32 -> i1
      %is_pending = arith.xori %is_over, %true : i1
      scf.condition(%is_pending)
    } do {
      scf.yield
    }
    // Nothing reaches this block after the phase's end, so it may exit.
    %letter = llvm.load %mailbox : !Shared -> i32
    %block = gpu.block_id x
    memref.store %letter, %out[%block] : memref<8xi32>
    gpu.return
  }
}
