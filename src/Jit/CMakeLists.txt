gpurunner_add_library(LLVM
  SOURCES Debuggers.cpp DeviceStart.cpp HostSymbols.cpp JitProgram.cpp LinkedProgram.cpp Linker.cpp
    Symbolizer.cpp
  USES core loader Support Target IR Compiler)
