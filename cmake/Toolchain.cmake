# Flags for every target, chosen for a quick build and a quick start.

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# The cache takes the build id for the compiler's identity. Debian's LLVM
# libraries need tens of thousands of relocations at each start of a PIE.
add_link_options(-fuse-ld=lld -Wl,--gc-sections,--as-needed,--build-id=sha1
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)

find_program(GPURUNNER_CCACHE ccache)
if(GPURUNNER_CCACHE)
  # Without these settings, ccache would not take a source with a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${GPURUNNER_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Portable.cmake)
