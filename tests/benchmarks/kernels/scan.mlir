// An inclusive prefix sum within each block of 256 elements: shuffles, then the warps' totals.

!Warps = memref<8xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @scan(%in: memref<?x256xf32>, %out: memref<?x256xf32>) workgroup(%totals: !Warps) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c8 = arith.constant 8 : index
    %c31 = arith.constant 31 : index
    %c32 = arith.constant 32 : index
    %width = arith.constant 32 : i32
    %row = gpu.block_id x
    %thread = gpu.thread_id x
    %warp = arith.divui %thread, %c32 : index
    %lane = arith.remui %thread, %c32 : index
    %x = memref.load %in[%row, %thread] : memref<?x256xf32>
    %in_warp = scf.for %step = %c0 to %c5 step %c1 iter_args(%sum = %x) -> f32 {
      %distance = arith.shli %c1, %step : index
      %offset = arith.index_cast %distance : index to i32
      %other, %valid = gpu.shuffle up %sum, %offset, %width : f32
      %exists = arith.cmpi uge, %lane, %distance : index
      %both = arith.addf %sum, %other : f32
      %next = arith.select %exists, %both, %sum : f32
      scf.yield %next : f32
    }
    %is_last = arith.cmpi eq, %lane, %c31 : index
    scf.if %is_last {
      memref.store %in_warp, %totals[%warp] : !Warps
    }
    gpu.barrier
    %in_block = scf.for %w = %c0 to %c8 step %c1 iter_args(%sum = %in_warp) -> f32 {
      %total = memref.load %totals[%w] : !Warps
      %is_before = arith.cmpi ult, %w, %warp : index
      %both = arith.addf %sum, %total : f32
      %next = arith.select %is_before, %both, %sum : f32
      scf.yield %next : f32
    }
    memref.store %in_block, %out[%row, %thread] : memref<?x256xf32>
    gpu.return
  }
}
