gpurunner_add_library(LLVM
  SOURCES Call.cpp Compilation.cpp DataTypes.cpp Library.cpp OwnedArray.cpp Results.cpp SharedGpu.cpp
  USES core loader Support Target Cache Jit Tools/Values Tools/Run)
