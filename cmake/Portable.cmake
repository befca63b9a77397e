# A binary that links GpuRunnerPortable needs only glibc 2.34, as scripts/portability.py checks.
#
# It has a private copy of libstdc++, so a user's library can load the system's beside it. The
# unwinder stays the shared libgcc_s: the JIT registers its frames there, for all to see.

add_library(GpuRunnerBackports OBJECT cmake/Backports.c)
set_target_properties(GpuRunnerBackports PROPERTIES
  POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)

add_library(GpuRunnerPortable INTERFACE)
target_sources(GpuRunnerPortable INTERFACE $<TARGET_OBJECTS:GpuRunnerBackports>)
# Compiled code finds math functions and the compiler's helpers in the process.
target_link_options(GpuRunnerPortable INTERFACE -static-libstdc++
  LINKER:--exclude-libs,libstdc++.a LINKER:--push-state,--no-as-needed,-lm,-lgcc_s,--pop-state)
