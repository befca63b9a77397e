// What is known of the bytes of one buffer: which were never written, and the
// accesses that a later one could race with.

#ifndef GPURUNNER_SANITIZER_SHADOW_H
#define GPURUNNER_SANITIZER_SHADOW_H

#include "sanitizer/Releases.h"

#include <bit>
#include <cstdlib>

namespace gpurunner::sanitizer {

/// It has a cell for each element, or for each part of one once an access has
/// split them. Offsets and sizes are in bytes.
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
  };
  struct Race {
    Access other;
    size_t offset;
  };

  /// Finds an earlier access that this one races with, or else records it.
  std::optional<Race> check(const Query &query, const History &history,
                            Releases &releases);

  /// Puts `to` in the place of the plain write `from`.
  void replaceWrite(size_t offset, size_t bytes, Access from, Access to);

  /// Whether a plain read is of one cell, races with nothing, and need not be
  /// recorded since two others of its epoch stand for it. Most reads of a tile
  /// are such, and this is several times as quick as check().
  bool isRoutineRead(const Thread &thread, size_t offset, size_t bytes,
                     uint32_t subgroupSize, const History &history) const {
    size_t index = offset >> cellShift;
    const std::vector<Plane> &reads = planes[Reads],
                             &writes = planes[PlainWrites];
    if (bytes != size_t(1) << cellShift || index << cellShift != offset ||
        reads.size() < 2 || writes.size() != 1 ||
        !planes[AtomicWrites].empty() || hasRoomForAll(thread))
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
  /// Makes these bytes as written as those of `source` are.
  void copyWritten(size_t offset, const Shadow &source, size_t sourceOffset,
                   size_t bytes);

private:
  class Cell;
  /// A cell keeps two accesses of each of these classes, and more if they are
  /// of different streams. Of Superseded it keeps one: the last access of the
  /// same work before its plain writes, which all of those must follow.
  enum Class : uint8_t {
    PlainWrites,
    AtomicWrites,
    Reads,
    Superseded,
    NumClasses
  };

  struct Free {
    void operator()(Access *accesses) const { std::free(accesses); }
  };
  /// One of those accesses for every cell. Most planes are never needed, and
  /// only the pages that are written take up memory.
  using Plane = std::unique_ptr<Access[], Free>;

  /// The accesses of one class and one cell for which the planes have no room.
  struct Overflow {
    std::vector<Access> accesses;
    bool isPartial = false;
  };

  /// Whether reads and atomics that would be dropped go into overflows.
  bool hasRoomForAll(const Thread &thread) const {
    constexpr size_t maxSpare = 1 << 18;
    return thread.expectsPartialOrder && numSpare < maxSpare;
  }

  size_t countCells() const { return size >> cellShift; }
  Plane createPlane() const;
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
  /// The reads and atomics in overflows, and the last of them.
  size_t numSpare = 0;
  Access lastSpare{};
  /// Empty while all is written.
  std::vector<bool> unwritten;
  size_t numUnwritten = 0;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_SHADOW_H
