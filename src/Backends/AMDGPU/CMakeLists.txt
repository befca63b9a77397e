gpurunner_add_library(MLIR
  SOURCES AMDGPUBackend.cpp DeviceLibs.cpp ROCDLLowering.cpp
  USES loader Support IR Transforms/Common Transforms/Kernel Codegen LLVMTransforms
    Backends/Common)
gpurunner_embed_text(${library} DeviceLibrary.ll AMDGPUDeviceLibrary)
