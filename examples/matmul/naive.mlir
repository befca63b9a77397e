// C = A * B, with a thread for each element of C. This is the first step of docs/tuning.md.
//
// ARGS: -D N=4 --grid 2,2 --block 2,2 --input iota --input iota --input 0 --output arg2:-
// CHECK: 4x4xf32=56,62,68,74,152,174,196,218,248,286,324,362,344,398,452,506

!Matrix = memref<${N}x${N}xf32>

gpu.module @kernels {
  gpu.func @naive(%a: !Matrix, %b: !Matrix, %c: !Matrix) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant ${N} : index
    %zero = arith.constant 0.0 : f32
    %row = gpu.global_id y
    %column = gpu.global_id x
    %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
      %x = memref.load %a[%row, %k] : !Matrix
      %y = memref.load %b[%k, %column] : !Matrix
      %product = arith.mulf %x, %y : f32
      %next = arith.addf %sum, %product : f32
      scf.yield %next : f32
    }
    memref.store %total, %c[%row, %column] : !Matrix
    gpu.return
  }
}
