gpurunner_add_library(
  SOURCES Abi.cpp Api.cpp Conversion.cpp Indices.cpp Matrix.cpp Mgpu.cpp Products.cpp
    QueueContext.cpp Reading.cpp Session.cpp TensorFile.cpp TensorParser.cpp TwoOfFour.cpp
    Writing.cpp
  USES core cuda)
# For the numbers that MLIR's sparsifier gives to types.
target_include_directories(${library} SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
