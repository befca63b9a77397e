// Declares the backend-independent passes on kernel modules.

#ifndef GPURUNNER_TRANSFORMS_KERNEL_PASSES_H
#define GPURUNNER_TRANSFORMS_KERNEL_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Kernel/Passes.h.inc"

void populateKernelExpansions(mlir::OpPassManager &passes,
                              const Target &target);

/// A name in Target::features, and the chips that have it. Empty for most ops.
struct NVIDIAFeature {
  llvm::StringRef name, architectures;
};
NVIDIAFeature findNVIDIAFeature(mlir::Operation *op);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_KERNEL_PASSES_H
