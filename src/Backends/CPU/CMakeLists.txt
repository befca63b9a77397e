gpurunner_add_library(MLIR
  SOURCES AMDAsyncOps.cpp AMDBuffers.cpp AMDChips.cpp AMDConversions.cpp AMDEmitter.cpp
    AMDLaneOps.cpp AMDMatrixOps.cpp AMDOps.cpp Accumulators.cpp BlockOrder.cpp CPUBackend.cpp
    CPULowering.cpp Convergence.cpp Coroutines.cpp EmulatorEmitter.cpp Flatten.cpp GpuOptimiser.cpp
    HopperOps.cpp Independence.cpp Inlining.cpp LLVMPasses.cpp LargeKernels.cpp LongRegions.cpp MatrixCall.cpp NVVMArithmetic.cpp
    NVVMConversions.cpp NVVMFloats.cpp NVVMIntrinsics.cpp NVVMOps.cpp Parts.cpp RefusedOps.cpp
    Regions.cpp SpinLoops.cpp SubgroupProducts.cpp TensorCoreOps.cpp ThreadCode.cpp ThreadLoops.cpp
    TraceMarkers.cpp TracePoints.cpp Tracing.cpp
  USES loader Options Target IR Transforms/Workarounds Transforms/Emulation Transforms/Common
    Transforms/Kernel Codegen LLVMTransforms Backends/Common)
gpurunner_embed_text(${library} DeviceLibrary.ll CPUDeviceLibrary)
