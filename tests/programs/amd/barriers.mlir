// Each kind of barrier lets two waves swap their values, and a wait lets the lanes of one do so.
// REQUIRES: cpu
// ARGS: --target gfx1201 --sanitize --grid 1 --block 64 --input 64xindex=0 --output arg0:-
// CHECK: 64xindex=3,2,1,0,7,6,5,4,{{.*}},63,62,61,60{{$}}

!Row = memref<64xindex, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @swap(%out: memref<64xindex>) workgroup(%a: !Row, %b: !Row) kernel {
    %own = gpu.thread_id x
    %c3 = arith.constant 3 : index
    %c32 = arith.constant 32 : index
    %near = arith.xori %own, %c3 : index
    %far = arith.xori %own, %c32 : index

    memref.store %own, %a[%own] : !Row
    amdgpu.lds_barrier
    %0 = memref.load %a[%far] : !Row
    memref.store %0, %b[%own] : !Row
    rocdl.barrier
    %1 = memref.load %b[%far] : !Row
    memref.store %1, %a[%own] : !Row
    rocdl.s.wait.dscnt 0
    rocdl.s.barrier
    %2 = memref.load %a[%far] : !Row
    memref.store %2, %b[%own] : !Row
    rocdl.s.wait.loadcnt 0
    rocdl.s.wait.storecnt 0
    rocdl.s.wait.expcnt 0
    rocdl.s.barrier.signal id = -1
    rocdl.s.barrier.wait id = -1
    %3 = memref.load %b[%far] : !Row

    memref.store %3, %a[%own] : !Row
    amdgpu.memory_counter_wait ds(0)
    %4 = memref.load %a[%near] : !Row
    memref.store %4, %out[%own] : memref<64xindex>
    gpu.return
  }
}
