gpurunner_add_library(MLIR
  SOURCES AMDGPUBackend.cpp DeviceLibs.cpp Linker.cpp ROCDLLowering.cpp
  USES loader Support IR Transforms/Common Transforms/Kernel LLVMTransforms Backends/Common)
gpurunner_embed_text(${library} DeviceLibrary.ll AMDGPUDeviceLibrary)
