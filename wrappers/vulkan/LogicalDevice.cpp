// Opens an adapter.

#include "vulkan/LogicalDevice.h"
#include "contracts/VulkanAbi.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

Status LogicalDevice::initialize() {
  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = adapter.queueFamily,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  Features features = adapter.features;
  VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = features.link(adapter.version, adapter.extensions),
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queueInfo,
      .enabledExtensionCount = uint32_t(adapter.extensions.size()),
      .ppEnabledExtensionNames = adapter.extensions.data()};
  VkDevice created = nullptr;
  GPURUNNER_TRY(check(vkCreateDevice(adapter.handle, &info, nullptr, &created),
                      "open the device"));
  handle.reset(created);
  vkGetDeviceQueue(get(), adapter.queueFamily, 0, &queue);

  VkDescriptorSetLayoutBinding binding{
      argumentBinding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1,
      VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayoutCreateInfo layoutInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 1,
      .pBindings = &binding};
  return check(
      argumentLayout.create(vkCreateDescriptorSetLayout, get(), &layoutInfo),
      "lay out the arguments of kernels");
}
