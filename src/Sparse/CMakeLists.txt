target_sources(GpuRunnerLowering PRIVATE
  Densify.cpp
  Offload.cpp
  Sparse.cpp
  SparseOps.cpp
  Workarounds.cpp
)
