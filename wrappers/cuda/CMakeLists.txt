gpurunner_add_library(
  SOURCES Api.cpp Context.cpp CudaDevice.cpp CudaDriver.cpp CudaModule.cpp CudaQueue.cpp
    KernelCall.cpp LoopFinder.cpp Pins.cpp PtxLog.cpp Replayer.cpp
  USES core)
