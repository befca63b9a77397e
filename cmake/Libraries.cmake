# Each folder of src/ and wrappers/ is one library, which its CMakeLists.txt declares with
#
#   gpurunner_add_library([MLIR | LLVM] SOURCES file... [USES folder...])
#
# and then knows as ${library}. USES names the folders that it includes from; they must have been
# added before it, so there can be no cycle. scripts/layers.py holds the includes to that list.
# MLIR and LLVM choose a precompiled header. With neither, the library is a part of the runtime.

# Adds a target whose only job is to build a precompiled header for others.
function(gpurunner_add_precompiled_header name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name} PRIVATE GpuRunnerContracts)
  target_compile_options(${name} PRIVATE -fno-exceptions)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

# The Python extension links some of the libraries that need no MLIR.
function(gpurunner_allow_in_shared_library target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

find_program(GPURUNNER_TABLEGEN mlir-tblgen REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})

# Makes Passes.h.inc of this folder's Passes.td. It has registerGpuRunnerFolderPasses().
function(gpurunner_generate_passes library)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  add_custom_command(OUTPUT Passes.h.inc
    COMMAND ${GPURUNNER_TABLEGEN} --gen-pass-decls --name GpuRunner${name} -I${PROJECT_SOURCE_DIR}/src
      -I${LLVM_INCLUDE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/Passes.td -o Passes.h.inc --write-if-changed
    DEPENDS Passes.td ${PROJECT_SOURCE_DIR}/src/IR/PassBase.td)
  add_custom_target(${library}-passes DEPENDS Passes.h.inc)
  add_dependencies(GpuRunnerGenerated ${library}-passes)
endfunction()

function(gpurunner_add_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "MLIR;LLVM" "" "SOURCES;USES")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "^(src|wrappers)/" "" folder ${folder})
  string(REPLACE "/" "-" library gpurunner-${folder})
  set(library ${library} PARENT_SCOPE)

  if(arg_MLIR OR arg_LLVM)
    add_library(${library} STATIC ${arg_SOURCES})
    target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(${library} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/src)
    target_link_libraries(${library} PUBLIC GpuRunnerRuntime StaticLLVM)
    add_dependencies(${library} GpuRunnerGenerated)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/Passes.td)
      gpurunner_generate_passes(${library})
    endif()
    set(header LLVMHeaders)
    if(arg_MLIR)
      set(header MLIRHeaders)
    else()
      gpurunner_allow_in_shared_library(${library})
    endif()
  else()
    add_library(${library} OBJECT ${arg_SOURCES})
    target_sources(GpuRunnerRuntime PRIVATE $<TARGET_OBJECTS:${library}>)
    target_link_libraries(${library} PUBLIC GpuRunnerContracts)
    set(header RuntimeHeaders)
  endif()
  target_compile_options(${library} PRIVATE -fno-exceptions)
  target_precompile_headers(${library} REUSE_FROM ${header})

  foreach(used IN LISTS arg_USES)
    string(REPLACE "/" "-" target gpurunner-${used})
    if(NOT TARGET ${target})
      message(FATAL_ERROR "${folder} uses ${used}, which is not in a layer beneath it")
    endif()
    # The compiler gets the runtime's objects from its archive.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY OR header STREQUAL RuntimeHeaders)
      target_link_libraries(${library} PUBLIC ${target})
    endif()
  endforeach()
endfunction()
