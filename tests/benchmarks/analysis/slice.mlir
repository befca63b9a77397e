// Copies every STRIDEth element of TYPE, from the one at OFFSET on.

!Array = memref<?x${TYPE}>

gpu.module @kernels {
  gpu.func @slice(%in: !Array, %out: !Array) kernel {
    %i = gpu.global_id x
    %from = affine.apply affine_map<(i) -> (i * ${STRIDE} + ${OFFSET})>(%i)
    %value = memref.load %in[%from] : !Array
    memref.store %value, %out[%i] : !Array
    gpu.return
  }
}
