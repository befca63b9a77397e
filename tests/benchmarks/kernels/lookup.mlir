// An embedding: each block copies the row of the table that its byte names, with 256 threads.

gpu.module @kernels {
  gpu.func @lookup(%tokens: memref<?xi8>, %table: memref<256x?xf32>, %out: memref<?x?xf32>) kernel {
    %c1 = arith.constant 1 : index
    %columns = memref.dim %out, %c1 : memref<?x?xf32>
    %row = gpu.block_id x
    %thread = gpu.thread_id x
    %threads = gpu.block_dim x
    %byte = memref.load %tokens[%row] : memref<?xi8>
    %token = arith.index_castui %byte : i8 to index
    scf.for %j = %thread to %columns step %threads {
      %value = memref.load %table[%token, %j] : memref<256x?xf32>
      memref.store %value, %out[%row, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
