gpurunner_add_library(MLIR
  SOURCES BufferEmitter.cpp Emitter.cpp Escapes.cpp FindingEmitter.cpp Identities.cpp LLVMCalls.cpp
    LLVMSites.cpp LaneEmitter.cpp Messages.cpp Pass.cpp PassRunner.cpp Probes.cpp RegionSet.cpp Sites.cpp TargetAttr.cpp
    Types.cpp
  USES core loader Options Target)
