# The backend for Vulkan, and the library in C that it links into kernels.

find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)

gpurunner_add_library(MLIR
  SOURCES Accesses.cpp DeviceLibrary.cpp Exchange.cpp Floats.cpp HostAddresses.cpp Inputs.cpp
    Intrinsics.cpp Kernel.cpp LLVMPasses.cpp Lockstep.cpp MathCalls.cpp ModuleWriter.cpp Objects.cpp
    SPIRVBackend.cpp SPIRVLowering.cpp Scalarize.cpp Structurize.cpp TranslateArithmetic.cpp
    TranslateDevice.cpp Translator.cpp Types.cpp Zeros.cpp
  USES Target IR Transforms/Workarounds Transforms/Emulation Transforms/Common Transforms/Kernel
    Codegen LLVMTransforms Backends/Common)
gpurunner_embed_device_library(Support.c SPIRVDeviceLibrary)
