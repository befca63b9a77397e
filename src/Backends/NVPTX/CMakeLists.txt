gpurunner_add_library(MLIR
  SOURCES Addresses.cpp Cubin.cpp Dequantize.cpp LLVMPasses.cpp NVPTXBackend.cpp NVVMLowering.cpp
    Prefetch.cpp Toolkit.cpp
  USES cuda loader Support Target IR Transforms/Workarounds Transforms/Common
    Transforms/Kernel LLVMTransforms Backends/Common)
gpurunner_embed_text(${library} DeviceLibrary.ll NVPTXDeviceLibrary)
gpurunner_embed_device_library(Libdevice.c PortableLibdevice)
