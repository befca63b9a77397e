// The last block of a grid of clusters reads where it is.
// REQUIRES: cpu || clusters
// ARGS: --grid 6,4,4 --cluster 2,1,4 --block 1

gpu.module @kernels {
  gpu.func @locate() kernel {
    %x = gpu.block_id x
    %y = gpu.block_id y
    %z = gpu.block_id z
    %sum = affine.apply affine_map<(x, y, z) -> (x + y + z)>(%x, %y, %z)
    %last = arith.constant 11 : index
    %is_last = arith.cmpi eq, %sum, %last : index
    scf.if %is_last {
      %0 = nvvm.read.ptx.sreg.cluster.ctaid.x : i32
      %1 = nvvm.read.ptx.sreg.cluster.ctaid.y : i32
      %2 = nvvm.read.ptx.sreg.cluster.ctaid.z : i32
      %3 = nvvm.read.ptx.sreg.cluster.nctaid.x : i32
      %4 = nvvm.read.ptx.sreg.cluster.nctaid.y : i32
      %5 = nvvm.read.ptx.sreg.cluster.nctaid.z : i32
      %6 = nvvm.read.ptx.sreg.clusterid.x : i32
      %7 = nvvm.read.ptx.sreg.clusterid.y : i32
      %8 = nvvm.read.ptx.sreg.clusterid.z : i32
      %9 = nvvm.read.ptx.sreg.nclusterid.x : i32
      %10 = nvvm.read.ptx.sreg.nclusterid.y : i32
      %11 = nvvm.read.ptx.sreg.nclusterid.z : i32
      %12 = nvvm.read.ptx.sreg.cluster.ctarank : i32
      %13 = nvvm.read.ptx.sreg.cluster.nctarank : i32
      // CHECK: block 1,0,3 of 2,1,4
      gpu.printf "block %d,%d,%d of %d,%d,%d\n", %0, %1, %2, %3, %4, %5
        : i32, i32, i32, i32, i32, i32
      // CHECK-NEXT: cluster 2,3,0 of 3,4,1
      gpu.printf "cluster %d,%d,%d of %d,%d,%d\n", %6, %7, %8, %9, %10, %11
        : i32, i32, i32, i32, i32, i32
      // CHECK-NEXT: rank 7 of 8
      gpu.printf "rank %d of %d\n", %12, %13 : i32, i32
    }
    gpu.return
  }
}
