// The private buffers of one thread whose addresses escape.

#ifndef GPURUNNER_SANITIZER_PRIVATEMEMORY_H
#define GPURUNNER_SANITIZER_PRIVATEMEMORY_H

#include "sanitizer/Checker.h"

#include <span>

namespace gpurunner::sanitizer {

/// No other thread sees it, so it is checked only for uninitialized reads. The
/// state of its bytes is in the kernel's own shadow, and not in the region's.
class PrivateBuffer : public Region {
public:
  /// See Storage::Private.
  PrivateBuffer(const Buffer &buffer, Site site);

  Status access(Checker &checker, const Checker::Accessor &accessor,
                Range bytes, AccessKind kind, SiteId site);
  /// As Checker::copyOut(), this fails only if nothing in it is written.
  Status copyOut(Checker &checker, const Checker::Accessor &accessor,
                 Range bytes, SiteId site);
  /// Without the part of `bytes` that is past the end.
  std::span<ByteState> getStates(Range bytes) const;

  /// Identifies the alloca, and the call of its function.
  const Buffer *descriptor;

private:
  ByteState *states;
};

class PrivateMemory {
public:
  void declare(const Buffer &buffer, Site site);
  void release(const Buffer *descriptor);
  /// Null if no buffer holds `address`.
  PrivateBuffer *find(char *address) {
    return buffers.empty() ? nullptr
                           : buffers.findOverlap({address, address + 1});
  }

  /// Completes a copy with a private end, by carrying unwritten bytes along.
  /// `other` is the region of the other end, or null. As the target, it must
  /// have been marked as written.
  void copyStates(Range to, char *from, Region *other);

private:
  RangeMap<PrivateBuffer> buffers;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_PRIVATEMEMORY_H
