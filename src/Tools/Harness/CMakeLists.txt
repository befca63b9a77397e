gpurunner_add_library(LLVM
  SOURCES Checks.cpp Condition.cpp Discovery.cpp Probe.cpp Results.cpp Suite.cpp TestFile.cpp
  USES Support Options Tools/Worker)
