gpurunner_add_library(LLVM
  SOURCES Execution.cpp Recorder.cpp Tap.cpp
  USES core Support Jit Tools/Values)
