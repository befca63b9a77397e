# Stand-ins for the drivers. A test puts their folder on LD_LIBRARY_PATH.

add_library(FakeGpu OBJECT Harness.cpp Kernels.cpp Simulator.cpp)
set_target_properties(FakeGpu PROPERTIES POSITION_INDEPENDENT_CODE ON)
# They take the runtime's declarations, and none of its code.
target_include_directories(FakeGpu PUBLIC
  $<TARGET_PROPERTY:GpuRunnerRuntime,INTERFACE_INCLUDE_DIRECTORIES>)

# A driver without graphs lies in a folder of its own.
add_library(FakeCudaCore OBJECT Cuda.cpp CudaCapture.cpp CudaModules.cpp)
set_target_properties(FakeCudaCore PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(FakeCudaCore PUBLIC FakeGpu)
add_library(FakeCuda SHARED CudaGraphs.cpp)
add_library(FakeCudaWithoutGraphs SHARED)
set_target_properties(FakeCudaWithoutGraphs PROPERTIES LIBRARY_OUTPUT_DIRECTORY no-graphs)
foreach(library FakeCuda FakeCudaWithoutGraphs)
  target_link_libraries(${library} PRIVATE FakeCudaCore FakeGpu Threads::Threads)
  target_link_options(${library} PRIVATE -Wl,--no-undefined)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
endforeach()

# The sparse libraries lie apart, so that a test can do without them.
add_library(FakeCusparse SHARED Cusparse.cpp)
add_library(FakeCusparseLt SHARED CusparseLt.cpp)
set_target_properties(FakeCusparse PROPERTIES OUTPUT_NAME cusparse SOVERSION 12)
set_target_properties(FakeCusparseLt PROPERTIES OUTPUT_NAME cusparseLt SOVERSION 0)
foreach(library FakeCusparse FakeCusparseLt)
  target_include_directories(${library} PRIVATE
    $<TARGET_PROPERTY:FakeGpu,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${library} PRIVATE FakeCuda)
  target_link_options(${library} PRIVATE -Wl,--no-undefined)
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY sparse/lib)
endforeach()

# HIP 7 lies beside libcuda, and the older ones in folders for --rocm-path.
add_library(FakeHip OBJECT CodeObject.cpp Hip.cpp HipModules.cpp)
set_target_properties(FakeHip PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(FakeHip PUBLIC FakeGpu)
foreach(version 5 6 7)
  add_library(FakeHip${version} SHARED HipVersion.cpp)
  target_compile_definitions(FakeHip${version} PRIVATE FAKE_HIP_VERSION=${version})
  target_link_libraries(FakeHip${version} PRIVATE FakeHip FakeGpu Threads::Threads)
  target_link_options(FakeHip${version} PRIVATE -Wl,--no-undefined)
  set_target_properties(FakeHip${version} PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${version})
  if(version LESS 7)
    set_target_properties(FakeHip${version} PROPERTIES LIBRARY_OUTPUT_DIRECTORY rocm-${version}/lib)
  endif()
endforeach()
