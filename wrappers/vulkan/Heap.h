// A suballocator that serves a program's allocations from a few large buffers.

#ifndef GPURUNNER_VULKAN_HEAP_H
#define GPURUNNER_VULKAN_HEAP_H

#include "vulkan/AddressMap.h"
#include "vulkan/Timeline.h"

#include <set>

namespace gpurunner::vulkan {

/// The buffer and offset that a host address maps to.
struct Place {
  VkDeviceAddress getDeviceAddress() const {
    return buffer->getDeviceAddress() + offset;
  }

  const DeviceBuffer *buffer;
  size_t offset;
  /// From there to the end of the allocation.
  size_t bytesLeft;
};

/// A driver may allow as few as 4096 allocations, and each of them is slow.
///
/// Device-only memory may be freed while commands that use it are in flight,
/// since those of its next owner come after them.
class Heap {
public:
  /// The largest offset alignment that any device may require.
  static constexpr size_t alignment = 256;

  Heap(LogicalDevice &device, Timeline &timeline)
      : device(device), timeline(timeline) {}

  Result<std::unique_ptr<Memory>> allocate(size_t bytes, MemoryKind kind);
  /// Nothing, unless `address` is in one of the allocations.
  std::optional<Place> find(const char *address);
  /// The device address of the AddressRanges, which are maintained from now on.
  Result<VkDeviceAddress> publishAddresses();

private:
  class Allocation;

  /// A part of a buffer, in the host's addresses.
  struct Piece {
    bool isWhole() const { return range.contains(buffer->getRange()); }

    Range range;
    DeviceBuffer *buffer;
  };

  /// The buffers of one placement.
  struct Pool {
    void addGap(Piece gap);
    Piece takeGap(const Piece &gap);

    Placement placement;
    std::vector<std::unique_ptr<DeviceBuffer>> buffers;
    size_t bytes = 0;
    /// The free list. Adjacent gaps of a buffer are coalesced.
    RangeMap<Piece> gaps;
    std::set<std::pair<size_t, char *>> gapsBySize;
  };

  Status grow(Pool &pool, size_t bytes);
  void release(Pool &pool, char *address);
  void trim(Pool &pool, size_t keptBytes);

  LogicalDevice &device;
  Timeline &timeline;
  Pool devicePool{Placement::Device}, hostPool{Placement::Host};
  RangeMap<Piece> allocations;
  std::optional<AddressMap> addresses;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_HEAP_H
