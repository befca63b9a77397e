gpurunner_add_library(MLIR
  SOURCES AMDBounds.cpp AccessBounds.cpp BoundsEmitter.cpp Divisions.cpp Overlaps.cpp Pipeline.cpp
    PrivateBuffers.cpp TrackBuffers.cpp ViewBounds.cpp
  USES loader IR Transforms/Common)
