// Tells LLVM what is true at a kernel's launches.

#ifndef GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
#define GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H

#include "IR/LaunchFacts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Puts in the constants, and assumes the rest if it is proved. If it is not,
/// this returns a copy of the kernel that assumes it, for the launch to pick.
/// Otherwise it returns null.
llvm::Function *applyLaunchFacts(llvm::Function &kernel,
                                 const LaunchFacts &facts);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_FASTVERSIONS_H
