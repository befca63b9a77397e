find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

function(add_unit_tests name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O0)
  target_precompile_headers(${name} PRIVATE <gmock/gmock.h>)
  gtest_discover_tests(${name} TEST_PREFIX unit/ DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT ${timeout})
endfunction()

# These link no LLVM, so that scripts/sanitize can build them quickly.
add_unit_tests(gpurunner-runtime-tests GpuRunnerRuntime
  Float16Test.cpp
  FormatTest.cpp
  LaunchCheckTest.cpp
  MultiplyTest.cpp
  PtxLogTest.cpp
  ReplayerTest.cpp
  StreamsTest.cpp
  StridedTest.cpp
  TaskPoolTest.cpp
  ToolkitsTest.cpp
)

add_unit_tests(gpurunner-unit-tests GpuRunnerTools
  CudaAbiTest.cpp
  HipAbiTest.cpp
  JitProgramTest.cpp
  NpyTest.cpp
  OccupancyTest.cpp
  ParsersTest.cpp
  ResourcesTest.cpp
  SampleTest.cpp
  SerializationTest.cpp
  SparseAbiTest.cpp
  ValuesTest.cpp
)
target_link_libraries(gpurunner-unit-tests PRIVATE GpuRunnerParserChecks)
target_compile_definitions(gpurunner-unit-tests PRIVATE __HIP_PLATFORM_AMD__
  GPURUNNER_FAKE_CUDA="$<TARGET_FILE:FakeCuda>")
add_dependencies(gpurunner-unit-tests FakeCuda)
if(GPURUNNER_CUDA_INCLUDE_DIR)
  target_include_directories(gpurunner-unit-tests SYSTEM PRIVATE ${GPURUNNER_CUDA_INCLUDE_DIR})
endif()

# A target of its own, since the precompiled header is C++.
set(math ${PROJECT_SOURCE_DIR}/src/Backends/Common/Math)
add_library(GpuRunnerPortableMathOnHost OBJECT ${math}/Double.c ${math}/Float.c)
target_compile_options(GpuRunnerPortableMathOnHost PRIVATE -ffp-contract=off)
target_sources(gpurunner-unit-tests PRIVATE PortableMathTest.cpp)
target_link_libraries(gpurunner-unit-tests PRIVATE GpuRunnerPortableMathOnHost)
