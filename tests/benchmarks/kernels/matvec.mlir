// y = A * x, a warp a row, in blocks of 32x8 threads.

gpu.module @kernels {
  gpu.func @matvec(%a: memref<?x?xf32>, %x: memref<?xf32>, %y: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %zero = arith.constant 0.0 : f32
    %rows = memref.dim %a, %c0 : memref<?x?xf32>
    %columns = memref.dim %a, %c1 : memref<?x?xf32>
    %row = gpu.global_id y
    %lane = gpu.thread_id x
    %inside = arith.cmpi ult, %row, %rows : index
    scf.if %inside {
      %own = scf.for %j = %lane to %columns step %c32 iter_args(%sum = %zero) -> f32 {
        %weight = memref.load %a[%row, %j] : memref<?x?xf32>
        %value = memref.load %x[%j] : memref<?xf32>
        %product = arith.mulf %weight, %value : f32
        %next = arith.addf %sum, %product : f32
        scf.yield %next : f32
      }
      %total = gpu.subgroup_reduce add %own uniform : (f32) -> f32
      %leads = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads {
        memref.store %total, %y[%row] : memref<?xf32>
      }
    }
    gpu.return
  }
}
