// Each block of a cluster writes to the next one's memory, and reads it back from the other side.

!Shared = !llvm.ptr<3>
!Remote = !llvm.ptr<7>

gpu.module @kernels {
  llvm.mlir.global internal @inbox() {addr_space = 3 : i32} : i32

  gpu.func @pass(%out: memref<2xi32>) kernel {
    %c1 = arith.constant 1 : i32
    %block = gpu.block_id x
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %other = arith.xori %rank, %c1 : i32
    %own = llvm.mlir.addressof @inbox : !Shared
    %remote = nvvm.mapa %own, %other : !Shared -> !Remote
    nvvm.cluster.arrive.relaxed // started
    nvvm.cluster.wait // started
    llvm.store %rank, %remote : i32, !Remote
    nvvm.cluster.arrive // written
    nvvm.cluster.wait // written
    %mine = llvm.load %own : !Shared -> i32
    %theirs = llvm.load %remote : !Remote -> i32
    nvvm.cluster.arrive.relaxed // done
    nvvm.cluster.wait // done
    %difference = arith.subi %mine, %theirs : i32
    memref.store %difference, %out[%block] : memref<2xi32>
    gpu.return
  }
}
