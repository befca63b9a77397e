target_sources(GpuRunnerRuntime PRIVATE
  Abi.cpp
  Api.cpp
  Conversion.cpp
  Indices.cpp
  Lane.cpp
  Matrix.cpp
  Mgpu.cpp
  Products.cpp
  Reading.cpp
  Session.cpp
  TensorFile.cpp
  TensorParser.cpp
  TwoOfFour.cpp
  Writing.cpp
)
