gpurunner_add_library(MLIR
  SOURCES Accumulators.cpp EmulatorEmitter.cpp HopperOps.cpp MatrixCall.cpp SubgroupProducts.cpp
    CPUBackend.cpp CPULowering.cpp Convergence.cpp Coroutines.cpp Flatten.cpp LLVMPasses.cpp
    NVVMArithmetic.cpp NVVMConversions.cpp NVVMFloats.cpp NVVMIntrinsics.cpp
    NVVMOps.cpp Regions.cpp SpinLoops.cpp TensorCoreOps.cpp ThreadCode.cpp ThreadLoops.cpp
    AMDAsyncOps.cpp AMDBuffers.cpp AMDChips.cpp AMDConversions.cpp AMDEmitter.cpp AMDLaneOps.cpp
    AMDMatrixOps.cpp AMDOps.cpp RefusedOps.cpp
  USES loader Target IR Transforms/Workarounds Transforms/Emulation Transforms/Common
    Transforms/Kernel Codegen LLVMTransforms Backends/Common)
gpurunner_embed_text(${library} DeviceLibrary.ll CPUDeviceLibrary)
