// Shadow memory for one buffer: which bytes are uninitialized, and the earlier
// accesses that a new one could race with.

#ifndef GPURUNNER_SANITIZER_SHADOW_H
#define GPURUNNER_SANITIZER_SHADOW_H

#include "sanitizer/Releases.h"

#include <bit>
#include <cstdlib>

namespace gpurunner::sanitizer {

/// There is one cell for each element, until a narrower access splits the
/// cells. Offsets and sizes are in bytes.
class Shadow {
public:
  Shadow(size_t bytes, size_t elementBytes, bool isWritten);

  struct Query {
    const Thread &thread;
    Access access;
    size_t offset, bytes;
    /// For a plain write, the bytes before and after it. Both may be null.
    const char *oldValue, *newValue;
    uint32_t subgroupSize;
    bool shouldRecord;
    bool isInWorkgroup = false;
  };
  struct Race {
    Access other;
    size_t offset;
    /// The two are ordered, but not across the proxies.
    bool lacksProxyFence = false;
  };

  /// Finds an earlier access that this one races with, or else records it.
  std::optional<Race> check(const Query &query, const History &history,
                            Releases &releases);

  /// Replaces the recorded plain write `from` with `to`.
  void replaceWrite(size_t offset, size_t bytes, Access from, Access to);

  /// A fast path, several times faster than check(): whether a plain read of
  /// one cell is race-free and subsumed by two recorded reads of the same
  /// epoch. Most reads of a shared tile are.
  bool isRedundantRead(const Thread &thread, size_t offset, size_t bytes,
                       uint32_t subgroupSize, const History &history) const {
    size_t index = offset >> cellShift;
    const std::vector<Plane> &reads = planes[Reads],
                             &writes = planes[PlainWrites];
    if (bytes != size_t(1) << cellShift || index << cellShift != offset ||
        reads.size() < 2 || writes.size() != 1 ||
        !planes[AtomicWrites].empty() || keepsAllAccesses(thread))
      return false;
    Access first = reads[0][index], second = reads[1][index];
    return first.epoch == thread.epoch && second.epoch == thread.epoch &&
           first.kind() == AccessKind::Read &&
           second.kind() == AccessKind::Read &&
           ((first.thread ^ second.thread) >= subgroupSize ||
            (first.thread ^ thread.id) < subgroupSize) &&
           history.happensBefore(writes[0][index], thread) &&
           !(numUnwritten && unwritten[index]);
  }

  // These ignore bytes past the end.
  std::optional<size_t> findUnwritten(size_t offset, size_t bytes) const;
  bool hasUnwritten() const { return numUnwritten; }
  bool isAllUnwritten() const { return numUnwritten == countCells(); }
  void markWritten(size_t offset, size_t bytes, bool isWritten = true);
  /// Copies the initialization state of these bytes from `source`.
  void copyWritten(size_t offset, const Shadow &source, size_t sourceOffset,
                   size_t bytes);

private:
  class Cell;
  /// A cell keeps two accesses of each class, and more if they come from
  /// different streams. Superseded holds one: the command's last access
  /// before its plain writes, which must happen before every same-value write.
  /// AsyncReads holds one for each of a few timelines.
  enum Class : uint8_t {
    PlainWrites,
    AtomicWrites,
    Reads,
    Superseded,
    AsyncReads,
    NumClasses
  };

  struct Free {
    void operator()(Access *accesses) const { std::free(accesses); }
  };
  /// One access slot for every cell. Planes are allocated lazily, and only the
  /// pages that are written take up memory.
  using Plane = std::unique_ptr<Access[], Free>;

  /// The accesses of one class and one cell for which the planes have no room.
  struct Overflow {
    std::vector<Access> accesses;
    bool isPartial = false;
  };

  /// Whether reads and atomics that would be dropped go into overflows.
  bool keepsAllAccesses(const Thread &thread) const {
    constexpr size_t maxOverflowed = 1 << 18;
    return thread.expectsPartialOrder && numOverflowed < maxOverflowed;
  }

  size_t countCells() const { return size >> cellShift; }
  Plane createPlane() const;
  size_t countAlike(size_t first, size_t limit) const;
  void repeat(size_t first, size_t count);
  void splitAt(size_t offset, size_t bytes) {
    if ((offset | bytes) & ((size_t(1) << cellShift) - 1))
      split(std::countr_zero(offset | bytes));
  }
  void split(unsigned shift);

  size_t size;
  unsigned cellShift;
  std::vector<Plane> planes[NumClasses];
  /// By the offset of the cell.
  std::unordered_map<size_t, Overflow> overflows[NumClasses];
  /// The number of reads and atomics in overflow lists, and the latest one.
  size_t numOverflowed = 0;
  Access lastOverflowed{};
  /// Empty while all is written.
  std::vector<bool> unwritten;
  size_t numUnwritten = 0;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_SHADOW_H
