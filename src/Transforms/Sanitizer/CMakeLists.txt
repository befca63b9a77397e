gpurunner_add_library(MLIR
  SOURCES AccessBounds.cpp BoundsEmitter.cpp Pipeline.cpp TrackBuffers.cpp ViewBounds.cpp
    AMDBounds.cpp
  USES loader IR Transforms/Common)
