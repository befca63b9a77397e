// A warp divides a row by its root mean square, and scales it, in blocks of 32x8 threads.

gpu.module @kernels {
  gpu.func @rms_norm(%in: memref<?x?xf32>, %gains: memref<?xf32>, %out: memref<?x?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %zero = arith.constant 0.0 : f32
    %rows = memref.dim %in, %c0 : memref<?x?xf32>
    %columns = memref.dim %in, %c1 : memref<?x?xf32>
    %row = gpu.global_id y
    %lane = gpu.thread_id x
    %inside = arith.cmpi ult, %row, %rows : index
    scf.if %inside {
      %own = scf.for %j = %lane to %columns step %c32 iter_args(%sum = %zero) -> f32 {
        %value = memref.load %in[%row, %j] : memref<?x?xf32>
        %square = arith.mulf %value, %value : f32
        %next = arith.addf %sum, %square : f32
        scf.yield %next : f32
      }
      %total = gpu.subgroup_reduce add %own uniform : (f32) -> f32
      %count = arith.index_cast %columns : index to i32
      %divisor = arith.sitofp %count : i32 to f32
      %mean = arith.divf %total, %divisor : f32
      %scale = math.rsqrt %mean : f32
      scf.for %j = %lane to %columns step %c32 {
        %value = memref.load %in[%row, %j] : memref<?x?xf32>
        %gain = memref.load %gains[%j] : memref<?xf32>
        %normal = arith.mulf %value, %scale : f32
        %result = arith.mulf %normal, %gain : f32
        memref.store %result, %out[%row, %j] : memref<?x?xf32>
      }
    }
    gpu.return
  }
}
