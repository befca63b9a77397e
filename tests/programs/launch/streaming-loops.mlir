// A loop that is unrolled for its loads takes each element once, whatever is left over. Thread t
// sums the first t elements of 0, 1, 2, ...
// ARGS: --block 20 --input 20xi32=iota --input 20xi32=0 --output arg1:-
// CHECK: 20xi32=0,0,1,3,6,10,15,21,28,36,45,55,66,78,91,105,120,136,153,171

gpu.module @kernels {
  gpu.func @prefixes(%in: memref<?xi32>, %out: memref<?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %thread = gpu.thread_id x
    %total = scf.for %i = %c0 to %thread step %c1 iter_args(%sum = %zero) -> i32 {
      %element = memref.load %in[%i] : memref<?xi32>
      %next = arith.addi %sum, %element : i32
      scf.yield %next : i32
    }
    memref.store %total, %out[%thread] : memref<?xi32>
    gpu.return
  }
}
