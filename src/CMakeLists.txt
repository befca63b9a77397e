# Two libraries, because each has a precompiled header of its own.

# All that works on MLIR.
add_library(GpuRunnerLowering STATIC
  Backends/AMDGPU/ROCDLLowering.cpp
  Backends/Arithmetic.cpp
  Backends/CPU/CPULowering.cpp
  Backends/CPU/MatrixEmitter.cpp
  Backends/CPU/MatrixOps.cpp
  Backends/CPU/Musters.cpp
  Backends/CPU/NVVMOps.cpp
  Backends/CPU/TensorCoreOps.cpp
  Backends/LLVMBackend.cpp
  Backends/NVPTX/NVVMLowering.cpp
  Codegen/Translate.cpp
  Frontend/Context.cpp
  Frontend/Limits.cpp
  Frontend/Parser.cpp
  Frontend/Sites.cpp
  Frontend/SpirvModules.cpp
  Lowering/Allocations.cpp
  Lowering/Arrivals.cpp
  Lowering/Atomics.cpp
  Lowering/BufferEmitter.cpp
  Lowering/ConvertToLLVM.cpp
  Lowering/Emitter.cpp
  Lowering/Escapes.cpp
  Lowering/Gathers.cpp
  Lowering/HostGlobals.cpp
  Lowering/HostGpuOps.cpp
  Lowering/Identities.cpp
  Lowering/KernelFunctions.cpp
  Lowering/LaneEmitter.cpp
  Lowering/LaunchFacts.cpp
  Lowering/Launches.cpp
  Lowering/MemorySpaces.cpp
  Lowering/Messages.cpp
  Lowering/NarrowVectors.cpp
  Lowering/OddOps.cpp
  Lowering/Pipelines.cpp
  Lowering/PlaceWaits.cpp
  Lowering/RelaxFloats.cpp
  Lowering/SmallFloats.cpp
  Lowering/StackBuffers.cpp
  Lowering/StepPass.cpp
  Lowering/SubgroupOps.cpp
  Lowering/Symbols.cpp
  Lowering/TargetCheck.cpp
  Lowering/VectorAccesses.cpp
  Lowering/VectorOps.cpp
  Lowering/WarpRegions.cpp
  Lowering/Writes.cpp
  Pipeline/BareKernel.cpp
  Pipeline/Binaries.cpp
  Pipeline/Compiler.cpp
  Pipeline/Entry.cpp
  Pipeline/Images.cpp
  Pipeline/ModuleJob.cpp
  Pipeline/Schedule.cpp
  Pipeline/SelfContained.cpp
  Pipeline/Survey.cpp
  Sanitizer/AccessBounds.cpp
  Sanitizer/BoundsEmitter.cpp
  Sanitizer/FindingEmitter.cpp
  Sanitizer/Pipeline.cpp
  Sanitizer/TrackBuffers.cpp
  Sanitizer/ViewBounds.cpp
  Target/TargetAttr.cpp
)
add_subdirectory(Input)
target_precompile_headers(GpuRunnerLowering PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>
  <sstream>)

# All that works on LLVM IR, objects and files.
add_library(GpuRunnerCore STATIC
  Backends/AMDGPU/AMDGPUBackend.cpp
  Backends/AMDGPU/DeviceLibs.cpp
  Backends/AMDGPU/Linker.cpp
  Backends/Backends.cpp
  Backends/CPU/CPUBackend.cpp
  Backends/CPU/Coroutines.cpp
  Backends/CPU/Flatten.cpp
  Backends/CPU/Regions.cpp
  Backends/CPU/SpinLoops.cpp
  Backends/CPU/ThreadCode.cpp
  Backends/CPU/ThreadLoops.cpp
  Backends/CPU/Uniformity.cpp
  Backends/FastVersions.cpp
  Backends/KernelModule.cpp
  Backends/Libraries.cpp
  Backends/LineInfo.cpp
  Backends/LoadLoops.cpp
  Backends/NVPTX/DynamicStack.cpp
  Backends/NVPTX/Miscompiles.cpp
  Backends/NVPTX/NVPTXBackend.cpp
  Backends/NVPTX/NarrowIndices.cpp
  Backends/NVPTX/Toolkit.cpp
  Bench/Bench.cpp
  Bench/Measurement.cpp
  Bench/Profile.cpp
  Bench/Sampler.cpp
  Bench/Sweep.cpp
  Bench/Table.cpp
  Bench/Tap.cpp
  Cache/Cache.cpp
  Codegen/Codegen.cpp
  Codegen/Failures.cpp
  Codegen/HostModule.cpp
  Codegen/Imports.cpp
  Codegen/InstructionSites.cpp
  Codegen/PackedVectors.cpp
  Codegen/RuntimeCalls.cpp
  Codegen/StackSlots.cpp
  Codegen/X86Casts.cpp
  Emit/Emit.cpp
  Emit/Exports.cpp
  Emit/Header.cpp
  Emit/Link.cpp
  Emit/Offload.cpp
  Emit/Packager.cpp
  Emit/Program.cpp
  Frontend/Arithmetic.cpp
  Frontend/Definitions.cpp
  Frontend/Source.cpp
  Frontend/SyntaxHints.cpp
  Harness/Checks.cpp
  Harness/Condition.cpp
  Harness/Discovery.cpp
  Harness/Probe.cpp
  Harness/Results.cpp
  Harness/Suite.cpp
  Harness/TestFile.cpp
  Jit/DeviceStart.cpp
  Jit/Execution.cpp
  Jit/HostSymbols.cpp
  Jit/Linker.cpp
  Jit/JitProgram.cpp
  Jit/Recorder.cpp
  Pipeline/Build.cpp
  Pipeline/Stages.cpp
  Sanitizer/Accesses.cpp
  Support/FencedMemory.cpp
  Support/Files.cpp
  Support/Guard.cpp
  Support/Json.cpp
  Support/Nesting.cpp
  Support/Spawn.cpp
  Support/Tools.cpp
  Target/AMD.cpp
  Target/NVIDIA.cpp
  Target/Platform.cpp
  Target/TargetJson.cpp
  Target/Targets.cpp
  Target/Vulkan.cpp
  Values/Array.cpp
  Values/Compare.cpp
  Values/Delivery.cpp
  Values/ElementType.cpp
  Values/EntryCall.cpp
  Values/FileFormat.cpp
  Values/Fill.cpp
  Values/Literal.cpp
  Values/Npy.cpp
  Values/NpyHeader.cpp
  Values/Numbers.cpp
  Values/Parse.cpp
  Values/Printout.cpp
  Values/Write.cpp
  Worker/Channel.cpp
  Worker/ResidentClient.cpp
  Worker/ResidentSupervisor.cpp
  Worker/Serve.cpp
  Worker/Watch.cpp
  Worker/Worker.cpp
)
add_subdirectory(Sparse)
gpurunner_embed_text(GpuRunnerCore Backends/MessageRing.ll MessageRing)
gpurunner_embed_text(GpuRunnerCore Backends/AMDGPU/DeviceLibrary.ll AMDGPUDeviceLibrary)
gpurunner_embed_text(GpuRunnerCore Backends/CPU/DeviceLibrary.ll CPUDeviceLibrary)
gpurunner_embed_text(GpuRunnerCore Backends/NVPTX/DeviceLibrary.ll NVPTXDeviceLibrary)
gpurunner_embed_text(GpuRunnerCore ${PROJECT_SOURCE_DIR}/include/gpurunner/gpurunner.h PublicHeader)
target_precompile_headers(GpuRunnerCore PRIVATE
  <llvm/IR/IRBuilder.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/Support/FileSystem.h>
  <llvm/Target/TargetMachine.h>
  <sstream>)

foreach(library GpuRunnerLowering GpuRunnerCore)
  target_include_directories(${library} PUBLIC .)
  target_compile_options(${library} PRIVATE -fno-exceptions)
  target_link_libraries(${library} PUBLIC GpuRunnerRuntime StaticLLVM)
endforeach()
target_link_libraries(GpuRunnerLowering PUBLIC GpuRunnerCore)
target_link_libraries(GpuRunnerCore PUBLIC GpuRunnerLowering)

add_subdirectory(Backends/SPIRV)
