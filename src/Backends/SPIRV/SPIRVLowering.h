// From the GPU dialect to the LLVM dialect, for Vulkan.

#ifndef GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H
#define GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H

#include "contracts/CompiledProgram.h"

#include "llvm/Support/LogicalResult.h"

namespace mlir {
class Attribute;
class MLIRContext;
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner::vulkan {

void populateSPIRVPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                           const Target &target,
                           std::vector<DeviceMessage> &messages);

llvm::LogicalResult translateHostAddresses(mlir::ModuleOp module);

/// Stands for any Vulkan device in a `gpu.object`.
mlir::Attribute getSPIRVTargetAttr(mlir::MLIRContext &context);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_SPIRVLOWERING_H
