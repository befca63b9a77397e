// A launch on an explicit stream waits for its dependencies, and its token covers it.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @add(%buffer: memref<i32>, %work: memref<1048576xi32>) kernel {
      %c0 = arith.constant 0 : index
      %x = memref.load %buffer[] : memref<i32>
      %y = memref.load %work[%c0] : memref<1048576xi32>
      %sum = arith.addi %x, %y : i32
      memref.store %sum, %buffer[] : memref<i32>
      gpu.return
    }
  }

  llvm.func @mgpuStreamCreate() -> !llvm.ptr
  llvm.func @mgpuStreamSynchronize(!llvm.ptr)

  // It takes long enough for a launch that does not wait to overtake it.
  func.func @fill(%work: memref<1048576xi32>, %last: i32) -> !gpu.async.token {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0 : i32
    %start = gpu.wait async
    %busy = scf.for %i = %c0 to %c4 step %c1 iter_args(%before = %start) -> !gpu.async.token {
      %next = gpu.memset async [%before] %work, %zero : memref<1048576xi32>, i32
      scf.yield %next : !gpu.async.token
    }
    %filled = gpu.memset async [%busy] %work, %last : memref<1048576xi32>, i32
    return %filled : !gpu.async.token
  }

  func.func @show(%buffer: memref<i32>) {
    %x = memref.load %buffer[] : memref<i32>
    vector.print %x : i32
    return
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %five = arith.constant 5 : i32
    %thirty = arith.constant 30 : i32
    %stream = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
    %work = gpu.alloc () : memref<1048576xi32>
    %sum = memref.alloc() : memref<i32>
    memref.store %zero, %sum[] : memref<i32>

    // CHECK: {{^}}5{{$}}
    %0 = call @fill(%work, %five) : (memref<1048576xi32>, i32) -> !gpu.async.token
    %1 = gpu.launch_func async [%0] <%stream : !llvm.ptr> @kernels::@add
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<i32>, %work : memref<1048576xi32>)
    gpu.wait [%1]
    call @show(%sum) : (memref<i32>) -> ()

    // CHECK-NEXT: 35
    %2 = call @fill(%work, %thirty) : (memref<1048576xi32>, i32) -> !gpu.async.token
    %other = gpu.wait async
    %3 = gpu.launch_func async [%other, %2] <%stream : !llvm.ptr> @kernels::@add
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<i32>, %work : memref<1048576xi32>)
    llvm.call @mgpuStreamSynchronize(%stream) : (!llvm.ptr) -> ()
    call @show(%sum) : (memref<i32>) -> ()

    // One without a token follows token-free ops, and is followed by them.
    // CHECK-NEXT: 45
    gpu.memset %work, %five : memref<1048576xi32>, i32
    gpu.launch_func <%stream : !llvm.ptr> @kernels::@add
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<i32>, %work : memref<1048576xi32>)
    gpu.launch_func @kernels::@add blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<i32>, %work : memref<1048576xi32>)
    call @show(%sum) : (memref<i32>) -> ()

    // The null stream is one too.
    // CHECK-NEXT: 75
    %null = llvm.mlir.zero : !llvm.ptr
    %4 = call @fill(%work, %thirty) : (memref<1048576xi32>, i32) -> !gpu.async.token
    %5 = gpu.launch_func async [%4] <%null : !llvm.ptr> @kernels::@add
        blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<i32>, %work : memref<1048576xi32>)
    gpu.wait [%5]
    call @show(%sum) : (memref<i32>) -> ()
    return
  }
}
