gpurunner_add_library(LLVM
  SOURCES Array.cpp Compare.cpp Delivery.cpp EntryCall.cpp FileFormat.cpp Fill.cpp Literal.cpp
    Npy.cpp NpyHeader.cpp Numbers.cpp Parse.cpp Printout.cpp Write.cpp
  USES Support)
