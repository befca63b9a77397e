// Checks a memref's descriptor against its type.

#ifndef GPURUNNER_CORE_DESCRIPTORS_H
#define GPURUNNER_CORE_DESCRIPTORS_H

#include "contracts/Abi.h"

namespace gpurunner {

/// Completes "the descriptor has ...", or is empty if nothing is wrong. The
/// arguments are those of gpurunnerCheckDescriptor(), and so are the
/// corrections.
std::string findMismatch(MemRefHeader &descriptor, int64_t offset,
                         std::span<const int64_t> sizes,
                         const int64_t *strides);

} // namespace gpurunner

#endif // GPURUNNER_CORE_DESCRIPTORS_H
