// Declares the passes that work around upstream's defects.

#ifndef GPURUNNER_TRANSFORMS_WORKAROUNDS_PASSES_H
#define GPURUNNER_TRANSFORMS_WORKAROUNDS_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Workarounds/Passes.h.inc"

/// From `async.execute` to the ops of the async runtime.
void populateAsyncToRuntimePipeline(mlir::OpPassManager &passes,
                                    mlir::ModuleOp host);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_WORKAROUNDS_PASSES_H
