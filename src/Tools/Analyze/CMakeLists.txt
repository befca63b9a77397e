gpurunner_add_library(LLVM
  SOURCES Advice.cpp Analyzer.cpp Bounds.cpp Counter.cpp Profile.cpp Report.cpp Requests.cpp
    Resources.cpp
  USES cpu Support Options Target IR Backends/Common Compiler Tools/Run)
