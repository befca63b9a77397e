cmake_minimum_required(VERSION 3.25)
project(mlir-gpu-runner VERSION 0.1.0 LANGUAGES C CXX)

option(GPURUNNER_BUILD_TESTS "Build the tests" ON)
option(GPURUNNER_BUILD_PYTHON "Build the Python package" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/EmbedText.cmake)
include(cmake/MlirGpuAddTests.cmake)
include(cmake/Toolchain.cmake)
include(cmake/StaticLLVM.cmake)
include(cmake/Libraries.cmake)
find_package(Threads REQUIRED)

add_subdirectory(wrappers)
add_subdirectory(src)
add_subdirectory(runners)
if(GPURUNNER_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(GPURUNNER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
