// One allocation from the driver, with a VkBuffer over all of it.

#ifndef GPURUNNER_VULKAN_DEVICEBUFFER_H
#define GPURUNNER_VULKAN_DEVICEBUFFER_H

#include "core/Range.h"
#include "vulkan/LogicalDevice.h"

namespace gpurunner::vulkan {

/// All the memory that the host reaches is coherent, so nothing is ever flushed
/// or invalidated.
enum class Placement : uint8_t {
  /// Fastest for the device, and out of the host's reach.
  Device,
  /// Fastest for the host.
  Host,
  /// For what the host only writes, and the device reads often.
  NearDevice,
};

class DeviceBuffer {
public:
  static Result<std::unique_ptr<DeviceBuffer>>
  create(LogicalDevice &device, size_t bytes, Placement placement);
  ~DeviceBuffer();

  VkBuffer get() const { return buffer.get(); }
  Placement getPlacement() const { return placement; }
  /// Its addresses on the host. With Placement::Device they are only reserved:
  /// they name the memory, and an access to them faults.
  Range getRange() const { return range; }
  VkDeviceAddress getDeviceAddress() const { return deviceAddress; }

private:
  DeviceBuffer(LogicalDevice &device, Placement placement)
      : device(device), placement(placement) {}
  Status allocate(size_t bytes, const VkMemoryRequirements &needs);
  Status findHostAddresses(size_t bytes);

  LogicalDevice &device;
  Placement placement;
  Owned<VkDeviceMemory, vkFreeMemory> memory;
  Owned<VkBuffer, vkDestroyBuffer> buffer;
  uint32_t heap = 0;
  uint64_t heapBytes = 0;
  Range range;
  VkDeviceAddress deviceAddress = 0;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_DEVICEBUFFER_H
