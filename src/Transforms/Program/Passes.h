// Declares the passes that see the host and its kernels together.

#ifndef GPURUNNER_TRANSFORMS_PROGRAM_PASSES_H
#define GPURUNNER_TRANSFORMS_PROGRAM_PASSES_H

#include "IR/LaunchFacts.h"
#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Program/Passes.h.inc"

/// What import-helpers does. The module need not verify yet.
void importHelpers(mlir::ModuleOp module);

/// Reads the results of infer-launch-facts from a kernel module, by kernel
/// name.
std::map<std::string, LaunchFacts> readLaunchFacts(mlir::ModuleOp kernels);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_PROGRAM_PASSES_H
