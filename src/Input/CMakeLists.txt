# Input above the GPU dialect.

target_sources(GpuRunnerLowering PRIVATE
  Bufferize.cpp
  Composites.cpp
  Copies.cpp
  Extensions.cpp
  Input.cpp
  KernelBuffers.cpp
  Liveness.cpp
  Mapping/AffineLoops.cpp
  Mapping/Dependences.cpp
  Mapping/Kernels.cpp
  Mapping/Mapping.cpp
  Mapping/Overlap.cpp
  Mapping/ParallelLoops.cpp
  Mapping/Reductions.cpp
  Mapping/Residency.cpp
  Mapping/RowKernels.cpp
  Mapping/Space.cpp
  Mapping/Walks.cpp
  Ownership.cpp
  Places.cpp
  Scripts.cpp
  Tensors.cpp
  UserPasses.cpp
)
