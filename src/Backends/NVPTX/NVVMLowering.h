// From the GPU dialect to NVVM.

#ifndef GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H
#define GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H

#include "contracts/CompiledProgram.h"

#include "llvm/Support/LogicalResult.h"

namespace mlir {
class Attribute;
class MLIRContext;
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner {

/// Refuses the ops that need a feature which `target` lacks.
llvm::LogicalResult checkNVIDIAFeatures(mlir::ModuleOp module,
                                        const Target &target);

void populateNVVMPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                          const Target &target,
                          std::vector<DeviceMessage> &messages);

mlir::Attribute getNVVMTargetAttr(mlir::MLIRContext &context,
                                  const Target &target, unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H
