// The memory that a run has allocated on a device or mapped into one.

#ifndef GPURUNNER_CORE_ALLOCATIONS_H
#define GPURUNNER_CORE_ALLOCATIONS_H

#include "core/Range.h"
#include "core/Streams.h"

namespace gpurunner {

/// Freeing or unmapping memory makes a driver wait for every kernel, which
/// would hang kernels that wait for each other. So it is put off until the
/// streams are idle, or until much is waiting.
class Allocations {
public:
  struct Allocation {
    Range range;
    std::unique_ptr<Memory> memory;
    MemoryKind kind;
    const Site *site;
  };

  explicit Allocations(Streams &streams) : streams(streams) {}
  ~Allocations();

  /// Memory for the runtime's own use.
  Result<std::unique_ptr<Memory>> obtain(Device &device, size_t bytes,
                                         MemoryKind kind);
  Status discard(std::unique_ptr<Memory> memory, size_t bytes);

  /// Memory for the program.
  Result<char *> allocate(Device &device, size_t bytes, MemoryKind kind,
                          const Site &site);
  Status release(char *address);
  /// The same, but the caller is to free the memory.
  Result<std::unique_ptr<Memory>> surrender(char *address);
  const Allocation *find(char *address);
  /// An allocation that held `address` a short while ago, or null.
  const Allocation *findReleased(const char *address) const;

  /// Maps `range`, together with any mapped range that it overlaps.
  Status map(Device &device, Range range);
  Status unmap(Range range);
  /// Unmaps all at once, for which a driver waits for its kernels.
  void unmapAll() { mappings.clear(); }
  bool hasMappings() const { return !mappings.empty(); }
  bool isMapped(Range range) { return mappings.findOverlap(range); }
  /// The mapped range that holds `address`, or an empty one.
  Range getMappedRange(char *address) {
    Mapping *mapping = mappings.findOverlap({address, address + 1});
    return mapping ? mapping->range : Range();
  }

  /// Where kernels find `range.begin`, or null if it is plain host memory.
  Result<char *> translate(Device &device, Range range);

  /// Gives a block back to `free` once no work can be using it.
  Status freeHostLater(Range block);

  /// Does what was put off, if the streams are idle.
  void collect();

private:
  struct Mapping {
    Range range;
    std::unique_ptr<Memory> memory;
    /// False once the program has let go of it.
    bool isWanted = true;
  };

  Status putOff(size_t bytes);

  Streams &streams;
  RangeMap<Allocation> allocations;
  RangeMap<Mapping> mappings;
  std::deque<Allocation> released;

  std::vector<std::unique_ptr<Memory>> discarded;
  std::vector<void *> hostBlocks;
  size_t numPutOff = 0;
  size_t bytesPutOff = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_ALLOCATIONS_H
