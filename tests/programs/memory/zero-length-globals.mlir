// Each workgroup global of length 0 names the dynamic workgroup memory, beside the static.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @floats : memref<0xf32, 3> {alignment = 16 : i64}
    memref.global "private" @bytes : memref<0xi8, 3> = uninitialized {alignment = 256 : i64}
    llvm.mlir.global private @words() {addr_space = 3 : i32} : !llvm.array<0 x f32>

    gpu.func @reverse(%out: memref<3x64xf32>) workgroup(%fixed : memref<65xf32, 3>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c63 = arith.constant 63 : index
      %thousand = arith.constant 1000.0 : f32
      %i = gpu.thread_id x
      %floats = memref.get_global @floats : memref<0xf32, 3>
      %dynamic = memref.reinterpret_cast %floats to offset: [0], sizes: [64], strides: [1]
          : memref<0xf32, 3> to memref<64xf32, 3>
      %number = arith.index_cast %i : index to i32
      %small = arith.sitofp %number : i32 to f32
      %large = arith.addf %small, %thousand : f32
      memref.store %small, %dynamic[%i] : memref<64xf32, 3>
      memref.store %large, %fixed[%i] : memref<65xf32, 3>
      gpu.barrier

      %j = arith.subi %c63, %i : index
      %bytes = memref.get_global @bytes : memref<0xi8, 3>
      %view = memref.view %bytes[%c0][] : memref<0xi8, 3> to memref<64xf32, 3>
      %aligned = memref.assume_alignment %view, 256 : memref<64xf32, 3>
      %0 = memref.load %aligned[%j] : memref<64xf32, 3>
      memref.store %0, %out[%c0, %i] : memref<3x64xf32>

      %words = llvm.mlir.addressof @words : !llvm.ptr<3>
      %k = arith.index_cast %j : index to i32
      %word = llvm.getelementptr %words[%k] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, f32
      %1 = llvm.load %word : !llvm.ptr<3> -> f32
      memref.store %1, %out[%c1, %i] : memref<3x64xf32>

      %2 = memref.load %fixed[%j] : memref<65xf32, 3>
      memref.store %2, %out[%c2, %i] : memref<3x64xf32>
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %bytes = arith.constant 256 : i32
    %out = memref.alloc() : memref<3x64xf32>
    gpu.launch_func @kernels::@reverse blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%out : memref<3x64xf32>)
    // CHECK: ( ( 63, 62 ), ( 63, 62 ), ( 1063, 1062 ) )
    %corner = vector.load %out[%c0, %c0] : memref<3x64xf32>, vector<3x2xf32>
    vector.print %corner : vector<3x2xf32>
    return
  }
}
