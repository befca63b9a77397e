// Reference counts for pinned host memory, since pinning is process-wide.

#ifndef GPURUNNER_CUDA_PINS_H
#define GPURUNNER_CUDA_PINS_H

#include "core/Range.h"
#include "cuda/Context.h"

namespace gpurunner::cuda {

/// Keeps `range` pinned while the result lives, which `context` must outlive.
/// Runs that pin the same memory share the pin, so that neither unpins what the
/// other's kernels are using.
Result<std::shared_ptr<void>> pinHostMemory(const Context &context,
                                            Range range);

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_PINS_H
