// Mirrors: implicit device copies of unregistered host buffers.

#ifndef GPURUNNER_CORE_MIRRORS_H
#define GPURUNNER_CORE_MIRRORS_H

#include "core/Allocations.h"

namespace gpurunner {

/// A mirror lives from the first op that uses its range to the wait that covers
/// the last. Overlapping buffers share one.
///
/// While an async op is in flight, the host may write bytes that the op does
/// not touch. Such a mirror keeps a snapshot (the twin of twin-and-diff in
/// distributed shared memory), and each side sends only the bytes it changed.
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
    /// The contents at the last synchronization, or empty if not needed.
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
  /// A free list, for loops that alternate launches and host accesses.
  std::vector<Block> freeBlocks;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_MIRRORS_H
