// Brent and Kung's inclusive prefix sum of each row, by 256 threads: up a tree, and down again.

!Rows = memref<?x512xi32>
!Sums = memref<512xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @tree_scan(%in: !Rows, %out: !Rows) workgroup(%sums: !Sums) kernel {
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %c512 = arith.constant 512 : index
    %row = gpu.block_id x
    %thread = gpu.thread_id x
    affine.for %half = 0 to 512 step 256 {
      %i = arith.addi %half, %thread : index
      %value = memref.load %in[%row, %i] : !Rows
      memref.store %value, %sums[%i] : !Sums
    }
    affine.for %level = 0 to 9 {
      gpu.barrier
      %distance = arith.shli %c1, %level : index
      %to = affine.apply affine_map<(t)[d] -> ((2 * t + 2) * d - 1)>(%thread)[%distance]
      %inside = arith.cmpi ult, %to, %c512 : index
      scf.if %inside {
        %from = arith.subi %to, %distance : index
        %left = memref.load %sums[%from] : !Sums
        %right = memref.load %sums[%to] : !Sums
        %sum = arith.addi %left, %right : i32
        memref.store %sum, %sums[%to] : !Sums
      }
    }
    affine.for %level = 0 to 8 {
      gpu.barrier
      %distance = arith.shrui %c128, %level : index
      %to = affine.apply affine_map<(t)[d] -> ((2 * t + 3) * d - 1)>(%thread)[%distance]
      %inside = arith.cmpi ult, %to, %c512 : index
      scf.if %inside {
        %from = arith.subi %to, %distance : index
        %left = memref.load %sums[%from] : !Sums
        %right = memref.load %sums[%to] : !Sums
        %sum = arith.addi %left, %right : i32
        memref.store %sum, %sums[%to] : !Sums
      }
    }
    gpu.barrier
    affine.for %half = 0 to 512 step 256 {
      %i = arith.addi %half, %thread : index
      %value = memref.load %sums[%i] : !Sums
      memref.store %value, %out[%row, %i] : !Rows
    }
    gpu.return
  }
}
