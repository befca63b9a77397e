// The passes of Passes.td, and what else this folder offers.

#ifndef GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H
#define GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Sanitizer/Passes.h.inc"

/// It comes before any other lowering.
void populateSanitizerPipeline(mlir::OpPassManager &passes,
                               mlir::ModuleOp module, bool inKernel,
                               bool hasRuntime);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H
