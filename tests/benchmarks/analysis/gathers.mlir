// Accesses whose addresses depend on data, which are numbers from 0 to 100.

!Table = memref<128xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  // y = A * x, with a thread for each row of a sparse A. A row has up to 15 entries, near the
  // diagonal, and room for 16.
  gpu.func @sparse_rows(%lengths: memref<?xi32>, %offsets: memref<?x16xi32>,
                        %entries: memref<?x16xf32>, %x: memref<?xf32>, %y: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %row = gpu.global_id x
    %number = memref.load %lengths[%row] : memref<?xi32>
    %wide = arith.index_cast %number : i32 to index
    %length = arith.remui %wide, %c16 : index
    %total = scf.for %k = %c0 to %length step %c1 iter_args(%sum = %zero) -> f32 {
      %offset = memref.load %offsets[%row, %k] : memref<?x16xi32>
      %distance = arith.index_cast %offset : i32 to index
      %column = arith.addi %row, %distance : index
      %entry = memref.load %entries[%row, %k] : memref<?x16xf32>
      %factor = memref.load %x[%column] : memref<?xf32>
      %next = math.fma %entry, %factor, %sum : f32
      scf.yield %next : f32
    }
    memref.store %total, %y[%row] : memref<?xf32>
    gpu.return
  }

  // Decodes bytes through a table in workgroup memory, in blocks of 128 threads.
  gpu.func @decode(%codes: memref<?xi8>, %book: memref<128xf32>, %out: memref<?xf32>)
      workgroup(%table: !Table) kernel {
    %thread = gpu.thread_id x
    %i = gpu.global_id x
    %entry = memref.load %book[%thread] : memref<128xf32>
    memref.store %entry, %table[%thread] : !Table
    gpu.barrier
    %code = memref.load %codes[%i] : memref<?xi8>
    %place = arith.index_castui %code : i8 to index
    %value = memref.load %table[%place] : !Table
    memref.store %value, %out[%i] : memref<?xf32>
    gpu.return
  }
}
