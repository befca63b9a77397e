gpurunner_add_library(MLIR
  SOURCES Codegen.cpp InstructionSites.cpp Translate.cpp
  USES IR Transforms/Workarounds)
