// The run-time check for kernel versioning: the assumptions under which the
// fast version of a kernel is correct.

#ifndef GPURUNNER_CORE_FASTGUARD_H
#define GPURUNNER_CORE_FASTGUARD_H

#include "core/Range.h"

#include <algorithm>

namespace gpurunner {

struct FastGuard {
  /// The alignment of each memref's base pointer.
  static constexpr uintptr_t alignment = 16;
  /// Each offset, size and stride is from 0 to this.
  static constexpr int64_t maxExtent = INT32_MAX;

  static bool isSmall(int64_t extent) {
    return extent >= 0 && extent <= maxExtent;
  }

  /// Whether those hold, and no buffer that is written overlaps another.
  static bool passes(std::span<const Buffer> buffers) {
    for (const Buffer &buffer : buffers) {
      if (reinterpret_cast<uintptr_t>(buffer.header->aligned) % alignment ||
          !isSmall(buffer.header->offset) ||
          !std::ranges::all_of(buffer.sizes(), isSmall) ||
          !std::ranges::all_of(buffer.strides(), isSmall))
        return false;
      if (!buffer.isWritten)
        continue;
      Range written = Range::of(buffer);
      for (const Buffer &other : buffers)
        if (&other != &buffer && written.overlaps(Range::of(other)))
          return false;
    }
    return true;
  }
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_FASTGUARD_H
