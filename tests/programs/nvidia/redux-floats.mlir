// redux.sync on floats, with and without `abs` and `nan`.
// REQUIRES: cpu || sm_100a
// ARGS: --block 4 --input 2,-7,nan,5

gpu.module @kernels {
  gpu.func @reduce(%numbers: memref<4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %mask = arith.constant 15 : i32
    %lane = gpu.thread_id x
    %x = memref.load %numbers[%lane] : memref<4xf32>
    %a = nvvm.redux.sync fmin %x, %mask : f32 -> f32
    %b = nvvm.redux.sync fmax %x, %mask : f32 -> f32
    %c = nvvm.redux.sync fmax %x, %mask {abs = true} : f32 -> f32
    %d = nvvm.redux.sync fmin %x, %mask {nan = true} : f32 -> f32
    %bits = arith.bitcast %d : f32 to i32
    %prints = arith.cmpi eq, %lane, %c0 : index
    scf.if %prints {
      // CHECK: -7 5 7 7fffffff
      gpu.printf "%g %g %g %x\n", %a, %b, %c, %bits : f32, f32, f32, i32
    }
    gpu.return
  }
}
