// Special registers, warp ops and barriers, as intrinsics and as calls of their declarations.
// UNSUPPORTED: hip, vulkan
// ARGS: --block 64

!Slots = memref<64xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  llvm.func @llvm.nvvm.read.ptx.sreg.tid.x() -> i32
  llvm.func @llvm.nvvm.barrier0()
  func.func private @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32) -> i32

  gpu.func @warps() workgroup(%slots : !Slots) kernel {
    %c0 = arith.constant 0 : i32
    %c5 = arith.constant 5 : i32
    %c31 = arith.constant 31 : i32
    %c40 = arith.constant 40 : index
    %warp = arith.constant -1 : i32
    %t = llvm.call @llvm.nvvm.read.ptx.sreg.tid.x() : () -> i32
    %size = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.ntid.x"() : () -> i32
    %active = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32
    %other = func.call @llvm.nvvm.shfl.sync.bfly.i32(%warp, %t, %c5, %c31)
        : (i32, i32, i32, i32) -> i32
    %is_early = arith.cmpi ult, %t, %c5 : i32
    %ballot = llvm.call_intrinsic "llvm.nvvm.vote.ballot.sync"(%warp, %is_early) : (i32, i1) -> i32
    %sum = llvm.call_intrinsic "llvm.nvvm.redux.sync.add"(%t, %warp) : (i32, i32) -> i32
    %own = arith.index_cast %t : i32 to index
    memref.store %sum, %slots[%own] : !Slots
    llvm.call @llvm.nvvm.barrier0() : () -> ()
    %second = memref.load %slots[%c40] : !Slots
    llvm.call_intrinsic "llvm.nvvm.barrier.cta.sync.aligned.all"(%c0) : (i32) -> ()
    memref.store %other, %slots[%own] : !Slots
    llvm.call_intrinsic "llvm.nvvm.bar.warp.sync"(%warp) : (i32) -> ()
    %prints = arith.cmpi eq, %t, %c0 : i32
    scf.if %prints {
      // CHECK: 64 ffffffff 5 1f 496 1520
      gpu.printf "%d %x %d %x %d %d\n", %size, %active, %other, %ballot, %sum, %second
          : i32, i32, i32, i32, i32, i32
    }
    gpu.return
  }
}
