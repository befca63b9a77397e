// Asks a physical device what it has, and keeps what we use of that.

#include "vulkan/Adapter.h"

#include <algorithm>
#include <array>

using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr std::array usedExtensions{
    VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
    VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
    VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    // A device that lists this may not be opened without it.
    "VK_KHR_portability_subset",
};

static bool has(const std::vector<const char *> &extensions,
                std::string_view name) {
  return std::ranges::count(extensions, name);
}

static bool hasSizeControl(uint32_t version,
                           const std::vector<const char *> &extensions) {
  return version >= VK_API_VERSION_1_3 ||
         has(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
}

VkPhysicalDeviceFeatures2 *
Features::link(uint32_t version, const std::vector<const char *> &extensions) {
  core.pNext = nullptr;
  chain(core, v11);
  chain(core, v12);
  if (version >= VK_API_VERSION_1_3)
    chain(core, maintenance4);
  if (hasSizeControl(version, extensions))
    chain(core, sizeControl);
  if (has(extensions, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME))
    chain(core, atomicFloat);
  if (has(extensions, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME))
    chain(core, statistics);
  return &core;
}

/// Clears all the flags of `features` but `kept`.
template <typename T, typename... Flags>
static void keepOnly(T &features, Flags... kept) {
  T all = std::exchange(features, {});
  if constexpr (requires { all.sType; })
    features.sType = all.sType;
  ((features.*kept = all.*kept), ...);
}

/// Some of the core features, such as robust access, slow every kernel down.
static void dropUnused(Features &features) {
  using V10 = VkPhysicalDeviceFeatures;
  using V11 = VkPhysicalDeviceVulkan11Features;
  using V12 = VkPhysicalDeviceVulkan12Features;
  keepOnly(features.core.features, &V10::shaderFloat64, &V10::shaderInt16,
           &V10::shaderInt64);
  keepOnly(features.v11, &V11::storageBuffer16BitAccess,
           &V11::uniformAndStorageBuffer16BitAccess, &V11::variablePointers,
           &V11::variablePointersStorageBuffer);
  keepOnly(features.v12, &V12::bufferDeviceAddress, &V12::hostQueryReset,
           &V12::scalarBlockLayout, &V12::shaderBufferInt64Atomics,
           &V12::shaderFloat16, &V12::shaderInt8,
           &V12::shaderSharedInt64Atomics, &V12::shaderSubgroupExtendedTypes,
           &V12::storageBuffer8BitAccess, &V12::subgroupBroadcastDynamicId,
           &V12::timelineSemaphore, &V12::uniformAndStorageBuffer8BitAccess,
           &V12::uniformBufferStandardLayout, &V12::vulkanMemoryModel,
           &V12::vulkanMemoryModelDeviceScope);
  // Without the second feature, the first forbids device-scope atomics.
  features.v12.vulkanMemoryModel &= features.v12.vulkanMemoryModelDeviceScope;
}

static Status findExtensions(Adapter &adapter) {
  GPURUNNER_LET(all, enumerate("list the extensions of a device",
                               VkExtensionProperties(),
                               vkEnumerateDeviceExtensionProperties,
                               adapter.handle, nullptr));
  for (const char *name : usedExtensions)
    if (std::ranges::count(all, std::string_view(name),
                           &VkExtensionProperties::extensionName))
      adapter.extensions.push_back(name);
  return {};
}

static void readProperties(Adapter &adapter) {
  VkPhysicalDeviceProperties2 head{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceMaintenance4Properties maintenance4{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES, nullptr,
      /*maxBufferSize=*/UINT64_MAX};
  if (adapter.version >= VK_API_VERSION_1_3)
    chain(head, maintenance4);
  if (hasSizeControl(adapter.version, adapter.extensions))
    chain(head, adapter.sizeControl);
  chain(head, adapter.v11);
  chain(head, adapter.v12);
  vkGetPhysicalDeviceProperties2(adapter.handle, &head);
  vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  adapter.maxBufferBytes =
      std::min(adapter.v11.maxMemoryAllocationSize, maintenance4.maxBufferSize);
}

static bool findQueueFamily(Adapter &adapter) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count,
                                           families.data());
  // A family that computes can also copy, whether or not it says so.
  auto found = std::ranges::find_if(families, [](const auto &family) {
    return family.queueFlags & VK_QUEUE_COMPUTE_BIT;
  });
  if (found == families.end())
    return false;
  adapter.queueFamily = found - families.begin();
  adapter.timestampBits = found->timestampValidBits;
  return true;
}

Result<Adapter> Adapter::inspect(VkPhysicalDevice handle,
                                 uint32_t newestVersion) {
  Adapter adapter{handle};
  vkGetPhysicalDeviceProperties(handle, &adapter.properties);
  auto lacks = [&](const char *what) {
    return Failure(ExitStatus::Unavailable,
                   concat(adapter.properties.deviceName, " lacks ", what));
  };

  uint32_t version = std::min(adapter.properties.apiVersion, newestVersion);
  adapter.version = version - VK_API_VERSION_PATCH(version);
  if (adapter.version < VK_API_VERSION_1_2)
    return lacks("Vulkan 1.2");
  GPURUNNER_TRY(findExtensions(adapter));
  readProperties(adapter);
  vkGetPhysicalDeviceFeatures2(
      handle, adapter.features.link(adapter.version, adapter.extensions));
  dropUnused(adapter.features);
  if (!adapter.features.v12.bufferDeviceAddress)
    return lacks("buffer device addresses");
  if (!findQueueFamily(adapter))
    return lacks("a compute queue");
  return adapter;
}

bool Adapter::choosesSubgroupSize() const {
  return features.sizeControl.subgroupSizeControl &&
         sizeControl.minSubgroupSize < sizeControl.maxSubgroupSize &&
         (sizeControl.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
}

uint32_t Adapter::getSubgroupSize() const {
  return choosesSubgroupSize() ? std::clamp(32U, sizeControl.minSubgroupSize,
                                            sizeControl.maxSubgroupSize)
                               : v11.subgroupSize;
}

std::string Adapter::identifyCompiler() const {
  std::string identity =
      concat(properties.vendorID, " ", properties.deviceID, " ",
             properties.driverVersion, " ", v12.driverInfo, " ");
  identity.append(std::begin(properties.pipelineCacheUUID),
                  std::end(properties.pipelineCacheUUID));
  return identity;
}
