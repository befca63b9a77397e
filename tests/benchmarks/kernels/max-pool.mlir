// The maximum of each 2x2 window, a thread a window.

gpu.module @kernels {
  gpu.func @max_pool(%in: memref<?x?xf32>, %out: memref<?x?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %out, %c0 : memref<?x?xf32>
    %columns = memref.dim %out, %c1 : memref<?x?xf32>
    %i = gpu.global_id y
    %j = gpu.global_id x
    %i_inside = arith.cmpi ult, %i, %rows : index
    %j_inside = arith.cmpi ult, %j, %columns : index
    %inside = arith.andi %i_inside, %j_inside : i1
    scf.if %inside {
      %top = arith.addi %i, %i : index
      %left = arith.addi %j, %j : index
      %bottom = arith.addi %top, %c1 : index
      %right = arith.addi %left, %c1 : index
      %a = memref.load %in[%top, %left] : memref<?x?xf32>
      %b = memref.load %in[%top, %right] : memref<?x?xf32>
      %c = memref.load %in[%bottom, %left] : memref<?x?xf32>
      %d = memref.load %in[%bottom, %right] : memref<?x?xf32>
      %upper = arith.maxnumf %a, %b : f32
      %lower = arith.maxnumf %c, %d : f32
      %value = arith.maxnumf %upper, %lower : f32
      memref.store %value, %out[%i, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
