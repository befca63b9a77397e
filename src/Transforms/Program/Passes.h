// The passes of Passes.td, and what else this folder offers.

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

/// What infer-launch-facts has found, by the names of the kernels in a module
/// of them.
std::map<std::string, LaunchFacts> readLaunchFacts(mlir::ModuleOp kernels);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_PROGRAM_PASSES_H
