// Doubles each row of a matrix, with a block for each row and four elements for each thread. Masks
// cut off the row's end.

!Matrix = memref<?x?xf32>
!Quad = vector<4xf32>

gpu.module @kernels {
  gpu.func @masked(%in: !Matrix, %out: !Matrix) kernel {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %zeros = arith.constant dense<0.0> : !Quad
    %columns = memref.dim %in, %c1 : !Matrix
    %row = gpu.block_id x
    %thread = gpu.thread_id x
    %first = arith.muli %thread, %c4 : index
    %left = arith.subi %columns, %first : index
    %mask = vector.create_mask %left : vector<4xi1>
    %x = vector.maskedload %in[%row, %first], %mask, %zeros : !Matrix, vector<4xi1>, !Quad into !Quad
    %twice = arith.addf %x, %x : !Quad
    vector.maskedstore %out[%row, %first], %mask, %twice : !Matrix, vector<4xi1>, !Quad
    gpu.return
  }
}
