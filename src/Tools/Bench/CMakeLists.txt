gpurunner_add_library(LLVM
  SOURCES Bench.cpp CompileAhead.cpp Measurement.cpp Profile.cpp Sampler.cpp Sweep.cpp Table.cpp
  USES core Support Options Target Cache Compiler Jit Tools/Run Tools/Worker)
