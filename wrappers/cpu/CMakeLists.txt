gpurunner_add_library(
  SOURCES BlockRun.cpp Cores.cpp CpuDriver.cpp CpuQueue.cpp Divergence.cpp Grid.cpp
  USES core sanitizer)
