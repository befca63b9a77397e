// A 3x3 convolution of one channel without padding, a thread a pixel.

gpu.module @kernels {
  gpu.func @convolution(%in: memref<?x?xf32>, %filter: memref<3x3xf32>, %out: memref<?x?xf32>)
      kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %zero = arith.constant 0.0 : f32
    %rows = memref.dim %out, %c0 : memref<?x?xf32>
    %columns = memref.dim %out, %c1 : memref<?x?xf32>
    %i = gpu.global_id y
    %j = gpu.global_id x
    %i_inside = arith.cmpi ult, %i, %rows : index
    %j_inside = arith.cmpi ult, %j, %columns : index
    %inside = arith.andi %i_inside, %j_inside : i1
    scf.if %inside {
      %total = scf.for %u = %c0 to %c3 step %c1 iter_args(%before = %zero) -> f32 {
        %after = scf.for %v = %c0 to %c3 step %c1 iter_args(%sum = %before) -> f32 {
          %y = arith.addi %i, %u : index
          %x = arith.addi %j, %v : index
          %pixel = memref.load %in[%y, %x] : memref<?x?xf32>
          %weight = memref.load %filter[%u, %v] : memref<3x3xf32>
          %product = arith.mulf %pixel, %weight : f32
          %next = arith.addf %sum, %product : f32
          scf.yield %next : f32
        }
        scf.yield %after : f32
      }
      memref.store %total, %out[%i, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
