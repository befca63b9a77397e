gpurunner_add_library(MLIR
  SOURCES Allocations.cpp LowerToLLVM.cpp MemorySpaces.cpp Pipeline.cpp StackBuffers.cpp
    StructuredControlFlow.cpp
  USES IR Transforms/Workarounds Transforms/Emulation)
