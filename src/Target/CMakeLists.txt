gpurunner_add_library(LLVM
  SOURCES AMD.cpp CPU.cpp NVIDIA.cpp Platform.cpp TargetJson.cpp Targets.cpp Vulkan.cpp
  USES Support)
