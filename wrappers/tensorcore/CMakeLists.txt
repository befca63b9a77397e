gpurunner_add_library(SOURCES DotAdd.cpp Formats.cpp Hopper.cpp Multiply.cpp)
# Functions that take wide vectors are always inlined, so their ABI does not matter.
target_compile_options(${library} PRIVATE -Wno-psabi)
