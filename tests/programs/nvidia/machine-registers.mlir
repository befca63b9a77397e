// The registers whose values vary keep their bounds, and the clocks advance.
// REQUIRES: cpu || clusters
// ARGS: --block 1 --dynamic-workgroup-memory 128

gpu.module @kernels {
  gpu.func @read() kernel {
    %core = nvvm.read.ptx.sreg.smid : i32
    %cores = nvvm.read.ptx.sreg.nsmid : i32
    %warp = nvvm.read.ptx.sreg.warpid : i32
    %warps = nvvm.read.ptx.sreg.nwarpid : i32
    %total = nvvm.read.ptx.sreg.total.smem.size : i32
    %with_reserved = nvvm.read.ptx.sreg.aggr.smem.size : i32
    %grid = nvvm.read.ptx.sreg.gridid : i32
    %same_grid = nvvm.read.ptx.sreg.gridid : i32
    %0 = arith.cmpi ult, %core, %cores : i32
    %1 = arith.cmpi ult, %warp, %warps : i32
    %2 = arith.cmpi ule, %total, %with_reserved : i32
    %3 = arith.cmpi eq, %grid, %same_grid : i32
    %lanes = nvvm.read.ptx.sreg.lanemask.ge : i32
    // CHECK: 1 1 1 1 ffffffff
    gpu.printf "%d %d %d %d %x\n", %0, %1, %2, %3, %lanes : i1, i1, i1, i1, i32

    %nap = arith.constant 1000 : i32
    %start = nvvm.read.ptx.sreg.globaltimer : i64
    %start_low = nvvm.read.ptx.sreg.globaltimer.lo : i32
    %cycles = nvvm.read.ptx.sreg.clock64 : i64
    %cycles_low = nvvm.read.ptx.sreg.clock : i32
    scf.while : () -> () {
      nvvm.nanosleep %nap
      %now = nvvm.read.ptx.sreg.globaltimer : i64
      %now_low = nvvm.read.ptx.sreg.globaltimer.lo : i32
      %stands = arith.cmpi ule, %now, %start : i64
      %stands_low = arith.cmpi eq, %now_low, %start_low : i32
      %waits = arith.ori %stands, %stands_low : i1
      scf.condition(%waits)
    } do {
      scf.yield
    }
    %later = nvvm.read.ptx.sreg.clock64 : i64
    %later_low = nvvm.read.ptx.sreg.clock : i32
    %4 = arith.cmpi ugt, %later, %cycles : i64
    %5 = arith.cmpi ne, %later_low, %cycles_low : i32
    // CHECK-NEXT: 1 1
    gpu.printf "%d %d\n", %4, %5 : i1, i1
    gpu.return
  }
}
