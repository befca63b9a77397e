gpurunner_add_library(MLIR
  SOURCES Codegen.cpp InstructionSites.cpp Lld.cpp Translate.cpp
  USES Support IR Transforms/Workarounds)
