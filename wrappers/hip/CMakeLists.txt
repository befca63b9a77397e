gpurunner_add_library(
  SOURCES HipApi.cpp HipDriver.cpp
  USES core cuda)
