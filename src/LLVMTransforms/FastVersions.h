// Specializes a kernel for what is known about its launches.

#ifndef GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
#define GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H

#include "IR/LaunchFacts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Propagates constant arguments, and applies the other facts to `kernel` or,
/// if both versions are needed, to a clone that a launch selects if it passes
/// FastGuard. Returns whichever is named NAME_fast, or null if neither is.
/// Unless it `wantsGuard`, it applies only the facts that are proved.
llvm::Function *applyLaunchFacts(llvm::Function &kernel,
                                 const LaunchFacts &facts, bool wantsGuard);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
