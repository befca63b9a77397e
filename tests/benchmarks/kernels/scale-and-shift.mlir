// A batch norm at inference and a ReLU, with a channel in each row, a thread an element.

gpu.module @kernels {
  gpu.func @scale_and_shift(%in: memref<?x?xf16>, %scales: memref<?xf32>, %shifts: memref<?xf32>,
                            %out: memref<?x?xf32>) kernel {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %pixels = memref.dim %out, %c1 : memref<?x?xf32>
    %channel = gpu.block_id y
    %pixel = gpu.global_id x
    %inside = arith.cmpi ult, %pixel, %pixels : index
    scf.if %inside {
      %half = memref.load %in[%channel, %pixel] : memref<?x?xf16>
      %scale = memref.load %scales[%channel] : memref<?xf32>
      %shift = memref.load %shifts[%channel] : memref<?xf32>
      %x = arith.extf %half : f16 to f32
      %scaled = arith.mulf %x, %scale : f32
      %shifted = arith.addf %scaled, %shift : f32
      %value = arith.maxnumf %shifted, %zero : f32
      memref.store %value, %out[%channel, %pixel] : memref<?x?xf32>
    }
    gpu.return
  }
}
