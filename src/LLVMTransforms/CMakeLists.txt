gpurunner_add_library(LLVM
  SOURCES ControlFlow.cpp Failures.cpp FastVersions.cpp Glue.cpp HostModule.cpp InstrumentAccesses.cpp
    KernelModule.cpp LineInfo.cpp LoadLoops.cpp NarrowIndices.cpp Passes.cpp PrivateShadows.cpp
    StackSlots.cpp Uniformity.cpp
  USES core loader Options IR Transforms/Workarounds Codegen)
