// Software prefetching from one block for another.

#ifndef GPURUNNER_BACKENDS_NVPTX_PREFETCH_H
#define GPURUNNER_BACKENDS_NVPTX_PREFETCH_H

#include "contracts/Target.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// If each thread of `kernel` moves only a few bytes, has it prefetch what it
/// would load in a later block. Must run after the optimiser.
void prefetchForLaterBlocks(llvm::Function &kernel, const Dim3 &grid,
                            const Dim3 &block);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_PREFETCH_H
