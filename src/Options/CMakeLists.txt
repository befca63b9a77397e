gpurunner_add_library(LLVM
  SOURCES Definitions.cpp Expression.cpp
  USES Support)
