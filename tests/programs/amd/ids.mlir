// Ids, barriers and hints. With no target named, a kernel with AMD's ops gets gfx942's 64 lanes.
// REQUIRES: cpu
// ARGS: --grid 2,3,4 --block 5,6,7 --input 13xi32=0 --output arg0:-
// CHECK: 13xi32=4,5,6,1,2,3,5,6,7,2,3,4,64

gpu.module @kernels {
  gpu.func @ids(%out: memref<13xi32>) kernel {
    %0 = rocdl.workitem.id.x : i32
    %1 = rocdl.workitem.id.y : i32
    %2 = rocdl.workitem.id.z : i32
    %3 = rocdl.workgroup.id.x : i32
    %4 = rocdl.workgroup.id.y : i32
    %5 = rocdl.workgroup.id.z : i32
    %6 = rocdl.workgroup.dim.x : i32
    %7 = rocdl.workgroup.dim.y : i32
    %8 = rocdl.workgroup.dim.z : i32
    %9 = rocdl.grid.dim.x : i32
    %10 = rocdl.grid.dim.y : i32
    %11 = rocdl.grid.dim.z : i32
    %12 = rocdl.wavefrontsize : i32
    amdgpu.sched_barrier allow = <valu|salu>
    rocdl.sched.barrier 0
    rocdl.sched.group.barrier 8, 1, 0
    rocdl.iglp.opt 0
    rocdl.s.setprio 1
    rocdl.s.nop 2
    rocdl.s.sleep 1
    %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12
        : vector<13xi32>
    // Each keeps the greatest value of any thread.
    affine.for %i = 0 to 13 {
      %one = vector.extract %all[%i] : i32 from vector<13xi32>
      memref.atomic_rmw maxs %one, %out[%i] : (i32, memref<13xi32>) -> i32
    }
    gpu.return
  }
}
