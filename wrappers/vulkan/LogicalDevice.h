// Owns the VkDevice and its queue.

#ifndef GPURUNNER_VULKAN_LOGICALDEVICE_H
#define GPURUNNER_VULKAN_LOGICALDEVICE_H

#include "vulkan/Adapter.h"

namespace gpurunner::vulkan {

/// It has one queue, and all the features of its adapter.
class LogicalDevice {
public:
  explicit LogicalDevice(const Adapter &adapter) : adapter(adapter) {}
  Status initialize();

  VkDevice get() const { return handle.get(); }
  VkQueue getQueue() const { return queue; }
  /// The layout of the descriptor set that holds a launch's arguments.
  VkDescriptorSetLayout getArgumentLayout() const {
    return argumentLayout.get();
  }

  const Adapter &adapter;
  /// What has been allocated of each heap.
  std::array<uint64_t, VK_MAX_MEMORY_HEAPS> usedBytes{};

private:
  struct Destroy {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  std::unique_ptr<VkDevice_T, Destroy> handle;
  VkQueue queue = nullptr;
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> argumentLayout;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_LOGICALDEVICE_H
