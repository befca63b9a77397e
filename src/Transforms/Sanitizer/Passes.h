// Declares the instrumentation passes of `--sanitize`.

#ifndef GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H
#define GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Sanitizer/Passes.h.inc"

/// Must run before any other lowering.
void populateSanitizerPipeline(mlir::OpPassManager &passes,
                               mlir::ModuleOp module, bool inKernel,
                               bool hasRuntime);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_SANITIZER_PASSES_H
