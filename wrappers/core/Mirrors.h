// Device copies of the plain host buffers that kernels use.

#ifndef GPURUNNER_CORE_MIRRORS_H
#define GPURUNNER_CORE_MIRRORS_H

#include "core/Allocations.h"

namespace gpurunner {

/// A mirror lives from the first op that uses its range to the wait that covers
/// the last. Overlapping buffers share one.
///
/// While an op with a token is in flight, the host is free to write the bytes
/// that the op leaves alone. A mirror that such an op uses keeps a snapshot,
/// and each side sends the other only the bytes that it changed.
class Mirrors {
public:
  Mirrors(Streams &streams, Allocations &allocations)
      : streams(streams), allocations(allocations) {}

  bool empty() const { return mirrors.empty(); }
  bool overlaps(Range range) { return mirrors.findOverlap(range); }

  /// Makes sure that one mirror on `device` has the host's current bytes for
  /// all of `range`. This may wait, and may move other mirrors, so an op
  /// prepares all of its ranges before it uses any.
  Status prepare(Device &device, Range range, bool hostRunsMeanwhile);
  /// Records that the op at `user` uses `range`, and returns where it is.
  char *use(Range range, Mark user, bool isWritten);

  /// Writes back what finished work wrote, and retires unused mirrors, after a
  /// wait that covered work of the `advanced` streams.
  Status collect(std::span<Stream *const> advanced);
  /// Waits until `range` has no mirror.
  Status evict(Range range);

private:
  struct Block {
    Device *device = nullptr;
    std::unique_ptr<Memory> memory;
    size_t capacity = 0;
  };

  struct Mirror {
    Range range;
    Block block;
    /// The device's copy of `range.begin`.
    char *data;
    /// The bytes on which both sides last agreed, or nothing.
    std::vector<char> snapshot;
    std::vector<Mark> users;
    std::vector<Mark> writers;
  };

  Result<Block> obtain(Device &device, size_t bytes);
  Status retire(Mirror &mirror);
  Result<bool> refresh(Mirror &mirror, Range range);
  Status writeBack(Mirror &mirror);

  Streams &streams;
  Allocations &allocations;
  RangeMap<Mirror> mirrors;
  /// Small blocks of retired mirrors, for loops that launch and then look.
  std::vector<Block> spare;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_MIRRORS_H
