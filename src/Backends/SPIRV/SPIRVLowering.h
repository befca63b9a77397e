// From the GPU dialect to the LLVM dialect, for Vulkan.

#ifndef GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H
#define GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H

#include "IR/Pass.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {
#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Backends/SPIRV/Passes.h.inc"
} // namespace gpurunner

namespace gpurunner::vulkan {

void populateSPIRVPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                           const Target &target);

/// The target attribute of a `gpu.object`, the same for all Vulkan devices.
mlir::Attribute getSPIRVTargetAttr(mlir::MLIRContext &context);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H
