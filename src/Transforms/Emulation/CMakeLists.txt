gpurunner_add_library(MLIR
  SOURCES MatrixEmitter.cpp MatrixOps.cpp Messages.cpp SmallFloats.cpp SubgroupOps.cpp
    WarpRegions.cpp
  USES core IR)
