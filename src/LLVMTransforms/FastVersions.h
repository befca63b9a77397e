// Specializes a kernel for what is known about its launches.

#ifndef GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
#define GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H

#include "IR/LaunchFacts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Propagates constant arguments. If the other facts are proved, applies them
/// to `kernel`; otherwise to a clone, which a launch selects if it passes
/// FastGuard. Returns the clone, or null if there is none.
llvm::Function *applyLaunchFacts(llvm::Function &kernel,
                                 const LaunchFacts &facts);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
