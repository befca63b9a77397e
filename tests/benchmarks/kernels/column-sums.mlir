// The sum of each column, a thread a column.

gpu.module @kernels {
  gpu.func @column_sums(%in: memref<?x?xf32>, %sums: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %rows = memref.dim %in, %c0 : memref<?x?xf32>
    %columns = memref.dim %in, %c1 : memref<?x?xf32>
    %j = gpu.global_id x
    %inside = arith.cmpi ult, %j, %columns : index
    scf.if %inside {
      %total = scf.for %i = %c0 to %rows step %c1 iter_args(%sum = %zero) -> f32 {
        %value = memref.load %in[%i, %j] : memref<?x?xf32>
        %next = arith.addf %sum, %value : f32
        scf.yield %next : f32
      }
      memref.store %total, %sums[%j] : memref<?xf32>
    }
    gpu.return
  }
}
