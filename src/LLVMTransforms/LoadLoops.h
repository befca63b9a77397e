// Hints for LLVM's unroller, which must come before the optimiser. Small loops
// that are bound by load latency are unrolled, so that several loads are in
// flight at once.

#ifndef GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
#define GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H

#include "contracts/Target.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// How many threads a Hopper GPU holds at once.
inline constexpr int64_t hopperThreads = int64_t(132) * 2048;

/// Marks grid-stride loops, which LLVM would skip because computing their trip
/// count takes a division.
void unrollStridedLoops(llvm::Function &kernel);

/// Marks the remaining loops with a dynamic bound, if the kernel has no loop
/// nests or allocas, and returns whether there were any. That pays off only if
/// ptxas is then allowed to spend registers on the loads. `grid` is zeros if it
/// is not known.
bool unrollStreamingLoops(llvm::Function &kernel, const Dim3 &grid,
                          const Dim3 &block);

/// Forbids peeling the loops in which threads synchronize. These are a
/// pipeline's main loops: peeling would save a predicate, and multiply the code
/// to compile.
void keepPipelinesRolled(llvm::Function &function);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
