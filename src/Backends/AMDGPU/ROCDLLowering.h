// From the GPU and amdgpu dialects to ROCDL.

#ifndef GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H
#define GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H

#include "IR/Pass.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Backends/AMDGPU/Passes.h.inc"

void populateROCDLPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                           const Target &target);

mlir::Attribute getROCDLTargetAttr(mlir::MLIRContext &context,
                                   const Target &target, unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_ROCDLLOWERING_H
