// The table with which kernels translate the host's addresses.

#ifndef GPURUNNER_VULKAN_ADDRESSMAP_H
#define GPURUNNER_VULKAN_ADDRESSMAP_H

#include "contracts/VulkanAbi.h"
#include "vulkan/DeviceBuffer.h"

namespace gpurunner::vulkan {

class AddressMap {
public:
  static Result<AddressMap> create(LogicalDevice &device);

  VkDeviceAddress getDeviceAddress() const { return table->getDeviceAddress(); }
  /// Safe while kernels run, since existing entries do not move.
  void add(const DeviceBuffer &buffer);
  /// No kernel may be running.
  void remove(const DeviceBuffer &buffer);

private:
  std::span<AddressRange> getEntries() const;

  std::unique_ptr<DeviceBuffer> table;
  size_t size = 0;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_ADDRESSMAP_H
