// Adds each element's weight to the bin that its byte names, in blocks of 128 threads. KIND is the
// atomic that adds a TYPE.

!Weights = memref<?x${TYPE}>
!Bins = memref<128x${TYPE}>
!OwnBins = memref<128x${TYPE}, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @direct(%bytes: memref<?xi8>, %weights: !Weights, %bins: !Bins) kernel {
    %i = gpu.global_id x
    %byte = memref.load %bytes[%i] : memref<?xi8>
    %weight = memref.load %weights[%i] : !Weights
    %bin = arith.index_castui %byte : i8 to index
    %old = memref.atomic_rmw ${KIND} %weight, %bins[%bin] : (${TYPE}, !Bins) -> ${TYPE}
    gpu.return
  }

  // A block first collects eight elements for each thread in bins of its own.
  gpu.func @staged(%bytes: memref<?xi8>, %weights: !Weights, %bins: !Bins)
      workgroup(%own: !OwnBins) kernel {
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %zero = arith.constant dense<0> : vector<1xi32>
    %zeros = vector.bitcast %zero : vector<1xi32> to vector<1x${TYPE}>
    vector.store %zeros, %own[%thread] : !OwnBins, vector<1x${TYPE}>
    gpu.barrier
    affine.for %step = 0 to 8 {
      %i = affine.linearize_index [%block, %step, %thread] by (8, 128) : index
      %byte = memref.load %bytes[%i] : memref<?xi8>
      %weight = memref.load %weights[%i] : !Weights
      %bin = arith.index_castui %byte : i8 to index
      %old = memref.atomic_rmw ${KIND} %weight, %own[%bin] : (${TYPE}, !OwnBins) -> ${TYPE}
    }
    gpu.barrier
    %sum = memref.load %own[%thread] : !OwnBins
    %old = memref.atomic_rmw ${KIND} %sum, %bins[%thread] : (${TYPE}, !Bins) -> ${TYPE}
    gpu.return
  }
}
