// Transposes a matrix of N x N, with a thread for each element of the result.
//
// ARGS: -D N=3 --block 3,3 --input iota --input 0 --output arg1:-
// CHECK: 3x3xf32=0,3,6,1,4,7,2,5,8

!Matrix = memref<${N}x${N}xf32>

gpu.module @kernels {
  gpu.func @naive(%in: !Matrix, %out: !Matrix) kernel {
    %i = gpu.global_id y
    %j = gpu.global_id x
    %value = memref.load %in[%j, %i] : !Matrix
    memref.store %value, %out[%i, %j] : !Matrix
    gpu.return
  }
}
