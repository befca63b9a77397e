# Finds LLVM, MLIR and lld, and links them statically: the runner then starts in a
# third of the time, and needs no LLVM package where it runs.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/llvm-version llvm)
if(NOT MLIR_DIR AND NOT "$ENV{MLIR_DIR}" STREQUAL "")
  set(MLIR_DIR $ENV{MLIR_DIR} CACHE PATH "The folder of MLIRConfig.cmake" FORCE)
endif()
# CMake would pass over an MLIR_DIR that does not suit, and take another MLIR in silence.
if(MLIR_DIR)
  find_package(MLIR ${llvm}.1 REQUIRED CONFIG PATHS ${MLIR_DIR} NO_DEFAULT_PATH)
else()
  find_package(MLIR ${llvm}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${llvm}/lib/cmake/mlir)
endif()
find_package(LLD ${llvm}.1 REQUIRED CONFIG HINTS ${MLIR_DIR}/../lld)

set(backends AMDGPU NVPTX X86)
foreach(backend IN LISTS backends)
  if(NOT backend IN_LIST LLVM_TARGETS_TO_BUILD)
    message(FATAL_ERROR "The LLVM in ${LLVM_DIR} lacks ${backend}; LLVM_TARGETS_TO_BUILD must "
      "have ${backends}")
  endif()
endforeach()

find_library(GPURUNNER_STATIC_ZLIB NAMES libz.a z)
find_library(GPURUNNER_STATIC_ZSTD NAMES libzstd.a zstd)

# Debian's MLIR libraries name the shared LLVM as their dependency, and it ships no
# static Polly. Nothing that we call uses Z3.
llvm_map_components_to_libnames(static_llvm
  AsmParser BitReader BitWriter Coroutines DebugInfoDWARF FileCheck FrontendOpenMP IRReader Linker
  DTLTO LTO OrcDebugging OrcJIT Option Passes AMDGPUAsmParser AMDGPUCodeGen NVPTXCodeGen X86AsmParser
  X86CodeGen)
get_directory_property(imported IMPORTED_TARGETS)
foreach(library IN LISTS imported)
  get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
  if(dependencies)
    list(REMOVE_ITEM dependencies LLVM "$<LINK_ONLY:LLVM>" Polly)
    list(FILTER dependencies EXCLUDE REGEX "/libz3[.]so")
    list(TRANSFORM dependencies REPLACE "ZLIB::ZLIB" ${GPURUNNER_STATIC_ZLIB})
    list(TRANSFORM dependencies REPLACE "zstd::libzstd_shared" ${GPURUNNER_STATIC_ZSTD})
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${dependencies}")
  endif()
endforeach()

add_library(StaticLLVM INTERFACE)
target_include_directories(StaticLLVM SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${LLD_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(StaticLLVM INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
target_link_libraries(StaticLLVM INTERFACE
  MLIRFuncInlinerExtension MLIRRegisterAllDialects MLIRRegisterAllPasses
  MLIRToLLVMIRTranslationRegistration lldELF ${static_llvm})

# lld names every backend that LLVM was built with, and Polly, for link-time
# optimisation. We give it no bitcode, and each backend would slow every start.
set(unused_backends ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM unused_backends ${backends})
set(unused_symbols _Z18getPollyPluginInfov)
foreach(backend IN LISTS unused_backends)
  foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
    list(APPEND unused_symbols LLVMInitialize${backend}${part})
  endforeach()
endforeach()
list(TRANSFORM unused_symbols REPLACE "(.+)" "LINKER:--defsym=\\1=gpurunnerNotLinked")
target_link_options(StaticLLVM INTERFACE ${unused_symbols})
