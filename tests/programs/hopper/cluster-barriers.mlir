// A cluster's barrier orders global memory between its blocks, phase after phase, with work between
// the arrival and the wait. Threads that have exited count as arrived.
// REQUIRES: cpu || tma
// ARGS: --grid 2,4 --cluster 2,2 --block 64 --input iota --output arg0:-
// CHECK: 8xi32=1003,1000,1001,1002,1007,1004,1005,1006

gpu.module @kernels {
  gpu.func @rotate(%cells: memref<8xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c40 = arith.constant 40 : index
    %thousand = arith.constant 1000 : i32
    %thread = gpu.thread_id x
    %cluster = gpu.cluster_id y
    %ctarank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %rank = arith.index_cast %ctarank : i32 to index
    %own = affine.apply affine_map<(c, r) -> (c * 4 + r)>(%cluster, %rank)
    %next = affine.apply affine_map<(c, r) -> (c * 4 + (r + 1) mod 4)>(%cluster, %rank)
    %is_writer = arith.cmpi eq, %thread, %c3 : index
    scf.for %round = %c0 to %c3 step %c1 {
      %value = memref.load %cells[%next] : memref<8xi32>
      nvvm.cluster.arrive {aligned}
      nvvm.cluster.wait {aligned}
      scf.if %is_writer {
        memref.store %value, %cells[%own] : memref<8xi32>
      }
      nvvm.cluster.arrive
      nvvm.cluster.wait
    }

    %stays = arith.cmpi ult, %thread, %c40 : index
    scf.if %stays {
      %value = memref.load %cells[%own] : memref<8xi32>
      nvvm.fence.sc.cluster
      nvvm.cluster.arrive.relaxed
      %larger = arith.addi %value, %thousand : i32
      nvvm.cluster.wait
      scf.if %is_writer {
        memref.store %larger, %cells[%own] : memref<8xi32>
      }
    }
    gpu.return
  }
}
