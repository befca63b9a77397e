// Tells LLVM what is true at a kernel's launches.

#ifndef GPURUNNER_BACKENDS_FASTVERSIONS_H
#define GPURUNNER_BACKENDS_FASTVERSIONS_H

#include "Lowering/LaunchFacts.h"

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

#endif // GPURUNNER_BACKENDS_FASTVERSIONS_H
