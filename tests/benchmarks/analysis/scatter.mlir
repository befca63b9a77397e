// The gradient of an embedding: 8 lanes add each row of 24 floats to the row of its token.

gpu.module @kernels {
  gpu.func @scatter(%tokens: memref<256xi32>, %rows: memref<256x24xf32>, %table: memref<50x24xf32>) kernel {
    %c8 = arith.constant 8 : index
    %c24 = arith.constant 24 : index
    %c50 = arith.constant 50 : i32
    %lane = gpu.thread_id x
    %row = gpu.global_id y
    %number = memref.load %tokens[%row] : memref<256xi32>
    %small = arith.remui %number, %c50 : i32
    %token = arith.index_cast %small : i32 to index
    scf.for %j = %lane to %c24 step %c8 {
      %value = memref.load %rows[%row, %j] : memref<256x24xf32>
      %old = memref.atomic_rmw addf %value, %table[%token, %j] : (f32, memref<50x24xf32>) -> f32
    }
    gpu.return
  }
}
