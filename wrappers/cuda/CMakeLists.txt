gpurunner_add_library(
  SOURCES Api.cpp CudaDevice.cpp CudaDriver.cpp CudaModule.cpp CudaQueue.cpp Pins.cpp PtxLog.cpp
  USES core)
