gpurunner_add_library(LLVM
  SOURCES Answer.cpp Execution.cpp Recorder.cpp Interceptor.cpp
  USES core Support Cache Jit Tools/Values)
# A driver casts the queues that it is given, so these need their type information.
if(NOT LLVM_ENABLE_RTTI)
  set_source_files_properties(Interceptor.cpp PROPERTIES
    COMPILE_OPTIONS -frtti SKIP_PRECOMPILE_HEADERS ON)
endif()
