gpurunner_add_library(LLVM
  SOURCES AMD.cpp CPU.cpp CoreModel.cpp NVIDIA.cpp Occupancy.cpp Platform.cpp TargetJson.cpp
    Targets.cpp Vulkan.cpp
  USES Support)
