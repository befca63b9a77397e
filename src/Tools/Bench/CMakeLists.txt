gpurunner_add_library(LLVM
  SOURCES Bench.cpp Measurement.cpp Profile.cpp Sampler.cpp Sweep.cpp Table.cpp
  USES core Support Options Target Tools/Run Tools/Worker)
