gpurunner_add_library(LLVM
  SOURCES Cache.cpp
  USES core Support Options)
