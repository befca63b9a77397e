// From the GPU dialect to NVVM.

#ifndef GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H
#define GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H

#include "IR/Pass.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Backends/NVPTX/Passes.h.inc"

void populateNVVMPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                          const Target &target);

mlir::Attribute getNVVMTargetAttr(mlir::MLIRContext &context,
                                  const Target &target, unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_NVVMLOWERING_H
