gpurunner_add_library(MLIR
  SOURCES Arrivals.cpp KernelFunctions.cpp NVIDIAFeatures.cpp NVVMIntrinsic.cpp Pipeline.cpp
    RelaxFloats.cpp TargetCheck.cpp
  USES IR Transforms/Emulation Transforms/Common)
