// Doubles an image's size by repeating its pixels, and adds another, a thread a pixel.

gpu.module @kernels {
  gpu.func @upsample(%small: memref<?x?xf32>, %skip: memref<?x?xf32>, %out: memref<?x?xf32>)
      kernel {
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
      %y = arith.shrui %i, %c1 : index
      %x = arith.shrui %j, %c1 : index
      %coarse = memref.load %small[%y, %x] : memref<?x?xf32>
      %fine = memref.load %skip[%i, %j] : memref<?x?xf32>
      %sum = arith.addf %coarse, %fine : f32
      memref.store %sum, %out[%i, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
