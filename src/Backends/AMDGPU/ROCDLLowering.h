// From the GPU and amdgpu dialects to ROCDL.

#ifndef GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H
#define GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H

#include "contracts/CompiledProgram.h"

namespace mlir {
class Attribute;
class MLIRContext;
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner {

void populateROCDLPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                           const Target &target,
                           std::vector<DeviceMessage> &messages);

mlir::Attribute getROCDLTargetAttr(mlir::MLIRContext &context,
                                   const Target &target, unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H
