gpurunner_add_library(MLIR
  SOURCES HostGpuOps.cpp PlaceWaits.cpp SparseOps.cpp
  USES IR)
