gpurunner_add_library(LLVM
  SOURCES DeviceStart.cpp HostSymbols.cpp JitProgram.cpp Linker.cpp
  USES core loader Support Target IR Codegen Compiler)
