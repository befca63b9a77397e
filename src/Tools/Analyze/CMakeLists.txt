gpurunner_add_library(LLVM
  SOURCES Advice.cpp Analyzer.cpp Bounds.cpp Counter.cpp Figures.cpp Html.cpp Profile.cpp
    Report.cpp Requests.cpp Resources.cpp Sample.cpp
  USES cpu Support Options Target IR Backends/Common Compiler Tools/Run)
gpurunner_embed_text(${library} Page.css PageStyle)
