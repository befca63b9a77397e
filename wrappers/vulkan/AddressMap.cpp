// Keeps one entry for each buffer of the heap, and an empty one after them.

#include "vulkan/AddressMap.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

/// The heap's buffers grow to 256 MiB, so this is enough for a terabyte.
static constexpr size_t capacity = 4096;

Result<AddressMap> AddressMap::create(LogicalDevice &device) {
  GPURUNNER_LET(table,
                DeviceBuffer::create(device, capacity * sizeof(AddressRange),
                                     Placement::Host));
  AddressMap map;
  map.table = std::move(table);
  std::ranges::fill(map.getEntries(), AddressRange{});
  return map;
}

std::span<AddressRange> AddressMap::getEntries() const {
  return {reinterpret_cast<AddressRange *>(table->getRange().begin), capacity};
}

void AddressMap::add(const DeviceBuffer &buffer) {
  if (size + 1 < capacity)
    getEntries()[size++] = {
        reinterpret_cast<uintptr_t>(buffer.getRange().begin),
        buffer.getDeviceAddress(), buffer.getRange().size()};
}

void AddressMap::remove(const DeviceBuffer &buffer) {
  std::span<AddressRange> used = getEntries().first(size);
  auto freed = std::ranges::remove(used, buffer.getDeviceAddress(),
                                   &AddressRange::device);
  std::ranges::fill(freed, AddressRange{});
  size -= freed.size();
}
