gpurunner_add_library(MLIR
  SOURCES DumpStages.cpp Finding.cpp Isolation.cpp PipelineStages.cpp Search.cpp Sections.cpp
    Splice.cpp Trial.cpp
  USES Support Options IR Compiler Tools/Values Tools/Run Tools/Worker)
