// A block of 256 threads sorts 512 keys in workgroup memory, and swaps only where it has to.

!Keys = memref<512xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @sort(%data: memref<4x512xi32>) workgroup(%keys: !Keys) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %c256 = arith.constant 256 : index
    %c512 = arith.constant 512 : index
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    scf.for %i = %thread to %c512 step %c256 {
      %key = memref.load %data[%block, %i] : memref<4x512xi32>
      memref.store %key, %keys[%i] : !Keys
    }
    scf.for %stage = %c1 to %c10 step %c1 {
      %size = arith.shli %c1, %stage : index
      scf.for %pass = %c0 to %stage step %c1 {
        gpu.barrier
        %shift = arith.addi %pass, %c1 : index
        %distance = arith.shrui %size, %shift : index
        %i = affine.apply affine_map<(t)[d] -> (2 * t - t mod d)>(%thread)[%distance]
        %j = arith.addi %i, %distance : index
        %left = memref.load %keys[%i] : !Keys
        %right = memref.load %keys[%j] : !Keys
        %half = arith.andi %i, %size : index
        %rises = arith.cmpi eq, %half, %c0 : index
        %falls = arith.cmpi sgt, %left, %right : i32
        %swaps = arith.cmpi eq, %rises, %falls : i1
        scf.if %swaps {
          memref.store %right, %keys[%i] : !Keys
          memref.store %left, %keys[%j] : !Keys
        }
      }
    }
    gpu.barrier
    scf.for %i = %thread to %c512 step %c256 {
      %key = memref.load %keys[%i] : !Keys
      memref.store %key, %data[%block, %i] : memref<4x512xi32>
    }
    gpu.return
  }
}
