// Has LLVM unroll the short loops that mostly wait for their loads, so that
// several loads are in flight at once. Both come before the optimiser.

#ifndef GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
#define GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Takes those that stride over a grid, though their count of trips takes a
/// division.
void unrollStridedLoops(llvm::Function &kernel);

/// Takes the others that have no constant bound, if the kernel is a plain
/// sequence of loops. Returns whether there were any. That pays only if the
/// assembler is then told to spend registers on the loads.
bool unrollStreamingLoops(llvm::Function &kernel);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_LOADLOOPS_H
