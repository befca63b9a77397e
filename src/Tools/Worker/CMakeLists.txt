gpurunner_add_library(LLVM
  SOURCES Channel.cpp ResidentClient.cpp ResidentSupervisor.cpp Serve.cpp Watch.cpp Worker.cpp
  USES core loader Support Cache)
