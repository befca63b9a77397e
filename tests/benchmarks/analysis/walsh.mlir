// A block of 128 threads computes the Walsh transform of 256 complex numbers, in bit-reversed order.

!Shared = memref<256xvector<2xf32>, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @walsh(%flat: memref<8x512xf32>) workgroup(%work: !Shared) kernel {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c24 = arith.constant 24 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    affine.for %half = 0 to 256 step 128 {
      %i = arith.addi %thread, %half : index
      %at = arith.muli %i, %c2 : index
      %number = vector.load %flat[%block, %at] : memref<8x512xf32>, vector<2xf32>
      %bits = arith.index_cast %i : index to i32
      %mirror = llvm.intr.bitreverse(%bits) : (i32) -> i32
      %low = arith.shrui %mirror, %c24 : i32
      %reversed = arith.index_cast %low : i32 to index
      memref.store %number, %work[%reversed] : !Shared
    }
    affine.for %level = 0 to 8 {
      gpu.barrier
      %distance = arith.shli %c1, %level : index
      %i = affine.apply affine_map<(t)[d] -> (2 * t - t mod d)>(%thread)[%distance]
      %j = arith.addi %i, %distance : index
      %a = memref.load %work[%i] : !Shared
      %b = memref.load %work[%j] : !Shared
      %sum = arith.addf %a, %b : vector<2xf32>
      %difference = arith.subf %a, %b : vector<2xf32>
      memref.store %sum, %work[%i] : !Shared
      memref.store %difference, %work[%j] : !Shared
    }
    gpu.barrier
    affine.for %half = 0 to 256 step 128 {
      %i = arith.addi %thread, %half : index
      %at = arith.muli %i, %c2 : index
      %number = memref.load %work[%i] : !Shared
      vector.store %number, %flat[%block, %at] : memref<8x512xf32>, vector<2xf32>
    }
    gpu.return
  }
}
