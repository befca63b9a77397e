gpurunner_add_library(LLVM
  SOURCES Execution.cpp Recorder.cpp Interceptor.cpp
  USES core Support Jit Tools/Values)
