# The preset's toolchain: the Clang of the release of LLVM that the project is built on. If the
# system has none, it is the one beside the user's own MLIR.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/llvm-version llvm)
set(beside_mlir ${MLIR_DIR} $ENV{MLIR_DIR})
list(TRANSFORM beside_mlir APPEND /../../../bin)
find_program(GPURUNNER_CLANGXX clang++-${llvm})
find_program(GPURUNNER_CLANGXX clang++ HINTS ${beside_mlir} REQUIRED)
string(REGEX REPLACE "\\+\\+([-0-9]*)$" "\\1" CMAKE_C_COMPILER ${GPURUNNER_CLANGXX})
set(CMAKE_CXX_COMPILER ${GPURUNNER_CLANGXX})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GPURUNNER_CLANGXX)
