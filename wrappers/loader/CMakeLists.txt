gpurunner_add_library(
  SOURCES Drivers.cpp Embedded.cpp FailureText.cpp LoadedProgram.cpp Package.cpp Symbols.cpp
    Toolkits.cpp
  USES core sanitizer cuda hip vulkan cpu sparse compat)
