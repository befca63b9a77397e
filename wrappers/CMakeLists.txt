# The runtime that compiled programs call. It links no LLVM.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_library(GpuRunnerRuntime STATIC
  Drivers.cpp
  Symbols.cpp
  aot/Choice.cpp
  aot/FailureText.cpp
  aot/Program.cpp
  compat/AsyncRuntime.cpp
  compat/MemRefUtils.cpp
  compat/Mgpu.cpp
  compat/ScalarUtils.cpp
  core/Abi.cpp
  core/Allocations.cpp
  core/Console.cpp
  core/CrashGuard.cpp
  core/Descriptors.cpp
  core/Format.cpp
  core/Gpu.cpp
  core/Kernels.cpp
  core/LaunchCheck.cpp
  core/Libc.cpp
  core/MessageRing.cpp
  core/Mirrors.cpp
  core/Run.cpp
  core/Streams.cpp
  core/Strided.cpp
  core/TaskPool.cpp
  cpu/BlockRun.cpp
  cpu/Cores.cpp
  cpu/CpuDriver.cpp
  cpu/CpuQueue.cpp
  cpu/Divergence.cpp
  cpu/Grid.cpp
  cuda/Api.cpp
  cuda/CudaDevice.cpp
  cuda/CudaDriver.cpp
  cuda/CudaModule.cpp
  cuda/CudaQueue.cpp
  cuda/PtxLog.cpp
  hip/HipApi.cpp
  hip/HipDriver.cpp
  sanitizer/BlockWatch.cpp
  sanitizer/Checker.cpp
  sanitizer/Hooks.cpp
  sanitizer/Races.cpp
  sanitizer/Regions.cpp
  sanitizer/Releases.cpp
  sanitizer/Reports.cpp
  sanitizer/Sanitizer.cpp
  sanitizer/Shadow.cpp
  sanitizer/StreamOrder.cpp
)
add_subdirectory(sparse)
target_include_directories(GpuRunnerRuntime PUBLIC . ${PROJECT_SOURCE_DIR}/include)
# For the header-only printers in mlir/ExecutionEngine.
target_include_directories(GpuRunnerRuntime SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(GpuRunnerRuntime PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(GpuRunnerRuntime PRIVATE -fno-exceptions)
target_precompile_headers(GpuRunnerRuntime PRIVATE
  <algorithm> <deque> <functional> <map> <memory> <mutex> <set> <span> <sstream> <thread>)

add_subdirectory(vulkan)

add_library(GpuRunnerSharedRuntime SHARED aot/StockRuntime.cpp)
target_link_libraries(GpuRunnerSharedRuntime PRIVATE GpuRunnerRuntime)
target_link_options(GpuRunnerSharedRuntime PRIVATE
  LINKER:--undefined=gpurunnerCall,--no-undefined,-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/aot/exports.map)
set_target_properties(GpuRunnerSharedRuntime PROPERTIES SOVERSION 1)
set_target_properties(GpuRunnerRuntime GpuRunnerSharedRuntime PROPERTIES OUTPUT_NAME gpurunner
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
