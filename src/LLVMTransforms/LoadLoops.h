// Hints for LLVM's unroller, which must come before the optimiser. Small loops
// that are bound by load latency are unrolled, so that several loads are in
// flight at once.

#ifndef GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
#define GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Marks grid-stride loops, which LLVM would skip because computing their trip
/// count takes a division.
void unrollStridedLoops(llvm::Function &kernel);

/// Marks the remaining loops with a dynamic bound, if the kernel has no loop
/// nests or allocas, and returns whether there were any. That pays off only if
/// ptxas is then allowed to spend registers on the loads. `hasFewThreads` says
/// that the launch leaves the GPU half empty.
bool unrollStreamingLoops(llvm::Function &kernel, bool hasFewThreads);

/// Forbids peeling the loops in which threads synchronize. These are a
/// pipeline's main loops: peeling would save a predicate, and multiply the code
/// to compile.
void keepPipelinesRolled(llvm::Function &function);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
