# The preset's toolchain: the Clang of the release of LLVM that the project is built on.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/llvm-version llvm)
set(CMAKE_C_COMPILER clang-${llvm})
set(CMAKE_CXX_COMPILER clang++-${llvm})
