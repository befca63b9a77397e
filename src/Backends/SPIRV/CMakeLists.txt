# The backend for Vulkan, and the library in C that it links into kernels.

find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp11 REQUIRED)
find_program(LLVM_CLANG clang REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
find_program(LLVM_LINK llvm-link REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})

gpurunner_add_library(MLIR
  SOURCES Accesses.cpp DeviceLibrary.cpp Exchange.cpp Floats.cpp HostAddresses.cpp Inputs.cpp
    Intrinsics.cpp Kernel.cpp LLVMPasses.cpp Lockstep.cpp MathCalls.cpp ModuleWriter.cpp Objects.cpp
    SPIRVBackend.cpp SPIRVLowering.cpp Scalarize.cpp Structurize.cpp TranslateArithmetic.cpp
    TranslateDevice.cpp Translator.cpp Types.cpp Zeros.cpp
  USES Target IR Transforms/Workarounds Transforms/Emulation Transforms/Common Transforms/Kernel
    Codegen LLVMTransforms Backends/Common)

# The machine is the one that the backend has LLVM optimise for. Clang would take the version of
# PTX from a CUDA toolkit that it finds, so it is sent to look where there is none.
foreach(source Support.c Math/Float.c Math/Double.c)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${LLVM_CLANG} --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70
      --cuda-path=${CMAKE_CURRENT_BINARY_DIR} -O1 -c -emit-llvm
      -ffreestanding -fno-math-errno -ffp-contract=off -fno-slp-vectorize -fno-vectorize
      -MD -MF ${name}.d -o ${name}.bc ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source}
    DEPFILE ${name}.d)
  list(APPEND bitcode ${name}.bc)
endforeach()
set(embedded ${PROJECT_BINARY_DIR}/src/SPIRVDeviceLibrary.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${LLVM_LINK} ${bitcode} -o Library.bc
  COMMAND ${CMAKE_COMMAND} -DINPUT=Library.bc -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedBytes.cmake
  DEPENDS ${bitcode} EmbedBytes.cmake)
add_custom_target(SPIRVDeviceLibrary DEPENDS ${embedded})
add_dependencies(GpuRunnerGenerated SPIRVDeviceLibrary)
