gpurunner_add_library(LLVM
  SOURCES Callers.cpp ControlFlow.cpp DebugInfo.cpp DebugVariables.cpp Failures.cpp FastVersions.cpp
    Glue.cpp HostModule.cpp InstrumentAccesses.cpp KernelModule.cpp KernelStandIns.cpp LineInfo.cpp
    LoadLoops.cpp NarrowIndices.cpp Passes.cpp PrivateShadows.cpp StackSlots.cpp Uniformity.cpp
  USES core loader Support Options IR Transforms/Workarounds Codegen)
