// The token of a launch on an explicit stream stands for the launch.
// CHECK: 7
module attributes {gpu.container_module} {
gpu.module @m {
  gpu.func @slow(%b: memref<2xi64>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 50000 : index
    %g = arith.constant 48271 : i64
    %p = arith.constant 1000000007 : i64
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %g) -> i64 {
      %y = arith.muli %x, %g : i64
      %z = arith.remui %y, %p : i64
      scf.yield %z : i64
    }
    %seven = arith.constant 7 : i64
    %v = arith.minui %r, %seven : i64
    memref.store %v, %b[%c0] : memref<2xi64>
    gpu.return
  }
}
llvm.func @mgpuStreamCreate() -> !llvm.ptr
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %s = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
  %b = gpu.alloc host_shared () : memref<2xi64>
  memref.store %zero, %b[%c0] : memref<2xi64>
  %t = gpu.launch_func async <%s : !llvm.ptr> @m::@slow blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%b : memref<2xi64>)
  gpu.wait [%t]
  %x = memref.load %b[%c0] : memref<2xi64>
  vector.print %x : i64
  return
}
}
