// The sync_restrict fences order only workgroup memory, around a relaxed barrier of the cluster.
// The fences for proxies that are not in use change nothing.
// REQUIRES: cpu || tma
// ARGS: --grid 2 --cluster 2 --input -1 --output arg0:-
// CHECK: 2xi32=1,0

!Shared = !llvm.ptr<3>

gpu.module @kernels {
  llvm.mlir.global internal @name() {addr_space = 3 : i32} : i32

  gpu.func @swap(%out: memref<2xi32>) kernel {
    %one = arith.constant 1 : i32
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %name = llvm.mlir.addressof @name : !Shared
    llvm.store %rank, %name : i32, !Shared
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<alias>}
    nvvm.fence.proxy.release #nvvm.mem_scope<gpu>
    nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<release>}
    nvvm.fence.sync_restrict {order = #nvvm.mem_order<release>}
    nvvm.cluster.arrive.relaxed
    nvvm.cluster.wait
    nvvm.fence.sync_restrict {order = #nvvm.mem_order<acquire>}
    nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<acquire>}

    %other = arith.xori %rank, %one : i32
    %its_name = nvvm.mapa %name, %other : !Shared -> !llvm.ptr<7>
    %value = llvm.load %its_name : !llvm.ptr<7> -> i32
    %block = gpu.block_id x
    memref.store %value, %out[%block] : memref<2xi32>
    nvvm.cluster.arrive
    nvvm.cluster.wait
    gpu.return
  }
}
