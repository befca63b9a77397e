// A VkPhysicalDevice, with its properties and features.

#ifndef GPURUNNER_VULKAN_ADAPTER_H
#define GPURUNNER_VULKAN_ADAPTER_H

#include "vulkan/Api.h"

namespace gpurunner::vulkan {

/// The optional features that the runtime or its kernels use.
struct Features {
  /// Chains the structures that `version` or one of `extensions` defines, and
  /// returns the first.
  VkPhysicalDeviceFeatures2 *link(uint32_t version,
                                  const std::vector<const char *> &extensions);

  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceMaintenance4Features maintenance4{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizeControl{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomicFloat{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
};

struct Adapter {
  /// `newestVersion` is that of the instance. Fails with
  /// ExitStatus::Unavailable if the device cannot run our kernels.
  static Result<Adapter> inspect(VkPhysicalDevice handle,
                                 uint32_t newestVersion);

  const VkPhysicalDeviceLimits &limits() const { return properties.limits; }
  bool isCpu() const {
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }
  /// Whether it has several sizes of subgroup, and lets a kernel choose.
  bool choosesSubgroupSize() const;
  /// The subgroup size that kernels get: 32 if the device supports it.
  uint32_t getSubgroupSize() const;
  /// Differs between any two drivers that may compile a shader differently.
  std::string identifyCompiler() const;

  VkPhysicalDevice handle = nullptr;
  /// The newest that both it and the instance have, without a patch number.
  uint32_t version = 0;
  /// The extensions that we use and the device supports.
  std::vector<const char *> extensions;
  Features features;

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceVulkan11Properties v11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTBEGIN(bugprone-invalid-enum-default-initialization): no driver is 0
  VkPhysicalDeviceVulkan12Properties v12{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  // NOLINTEND(bugprone-invalid-enum-default-initialization)
  VkPhysicalDeviceSubgroupSizeControlProperties sizeControl{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceMemoryProperties memory{};
  /// The size limit for both a buffer and an allocation.
  uint64_t maxBufferBytes = 0;

  uint32_t queueFamily = 0;
  /// 0 if that family has no timestamps.
  uint32_t timestampBits = 0;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_ADAPTER_H
