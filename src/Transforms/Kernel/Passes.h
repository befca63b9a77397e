// The passes of Passes.td, and what else this folder offers.

#ifndef GPURUNNER_TRANSFORMS_KERNEL_PASSES_H
#define GPURUNNER_TRANSFORMS_KERNEL_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Kernel/Passes.h.inc"

void populateKernelExpansions(mlir::OpPassManager &passes,
                              const Target &target);

/// One of Target::features, and who has it. Both are empty for most ops.
struct NVIDIAFeature {
  llvm::StringRef name, architectures;
};
NVIDIAFeature findNVIDIAFeature(mlir::Operation *op);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_KERNEL_PASSES_H
