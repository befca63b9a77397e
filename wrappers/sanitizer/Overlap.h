// Whether the two ends of a copy share any byte.

#ifndef GPURUNNER_SANITIZER_OVERLAP_H
#define GPURUNNER_SANITIZER_OVERLAP_H

#include "contracts/Abi.h"

#include <optional>
#include <vector>

namespace gpurunner::sanitizer {

/// A byte that both ends hold, and the element of each that it is in.
struct Overlap {
  char *address;
  std::vector<int64_t> targetIndex, sourceIndex;
};

/// Exact for any strides. A copy of each element onto itself has no overlap,
/// just as `llvm.memcpy` allows equal pointers.
std::optional<Overlap> findOverlap(const Buffer &to, const Buffer &from);

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_OVERLAP_H
