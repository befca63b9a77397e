# The runtime that compiled programs call. It links no LLVM.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(GpuRunnerContracts INTERFACE)
target_include_directories(GpuRunnerContracts INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(GpuRunnerContracts INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

add_library(GpuRunnerRuntime STATIC)
target_link_libraries(GpuRunnerRuntime PUBLIC GpuRunnerContracts)
gpurunner_add_precompiled_header(RuntimeHeaders
  <algorithm> <deque> <functional> <map> <memory> <mutex> <set> <span> <sstream> <thread>)

# Each may use those before it.
foreach(folder core sanitizer cuda hip vulkan tensorcore cpu sparse compat loader)
  add_subdirectory(${folder})
endforeach()

add_library(GpuRunnerSharedRuntime SHARED loader/StockRuntime.cpp)
target_link_libraries(GpuRunnerSharedRuntime PRIVATE GpuRunnerRuntime GpuRunnerPortable)
target_link_options(GpuRunnerSharedRuntime PRIVATE
  LINKER:--undefined=gpurunnerCall,--no-undefined,-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/loader/exports.map)
set_target_properties(GpuRunnerSharedRuntime PROPERTIES SOVERSION 1)
set_target_properties(GpuRunnerRuntime GpuRunnerSharedRuntime PROPERTIES OUTPUT_NAME gpurunner)

# For `--emit shared`: the runtime with all that it takes from a compiler's own files.
add_custom_command(OUTPUT Standalone.o
  COMMAND ${CMAKE_CXX_COMPILER} -fuse-ld=lld -r -o Standalone.o -u gpurunnerCall -u atexit
    $<TARGET_FILE:GpuRunnerRuntime> $<TARGET_OBJECTS:GpuRunnerBackports>
    -l:libstdc++.a -lgcc -lc_nonshared
  DEPENDS GpuRunnerRuntime GpuRunnerBackports $<TARGET_OBJECTS:GpuRunnerBackports>)
add_library(GpuRunnerStandaloneRuntime STATIC Standalone.o)
set_target_properties(GpuRunnerStandaloneRuntime PROPERTIES
  OUTPUT_NAME gpurunner-standalone LINKER_LANGUAGE CXX)

set_target_properties(GpuRunnerRuntime GpuRunnerSharedRuntime GpuRunnerStandaloneRuntime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
