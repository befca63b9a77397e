// A SPIR-V module on a device, and the pipelines that have been made from it.

#ifndef GPURUNNER_VULKAN_SHADER_H
#define GPURUNNER_VULKAN_SHADER_H

#include "contracts/Device.h"
#include "contracts/VulkanAbi.h"
#include "vulkan/LogicalDevice.h"
#include "vulkan/ShaderInterface.h"

namespace gpurunner::vulkan {

class Shader {
public:
  /// The values of the specialization constants, by their ids.
  using Constants = std::array<uint32_t, NumSpecializationIds>;

  Shader(LogicalDevice &device, std::string bytes)
      : device(device), bytes(std::move(bytes)) {}
  Status initialize();

  const std::string &getBytes() const { return bytes; }
  const ShaderInterface &getInterface() const { return interface; }
  VkPipelineLayout getLayout() const { return layout.get(); }
  /// Null unless the module takes storage buffers.
  VkDescriptorSetLayout getStorageLayout() const { return storageLayout.get(); }
  /// Whether the module takes the push constants of LoopCanary.h.
  bool hasCanary() const { return usesCanary; }

  /// Launches with equal constants share a pipeline.
  Constants specialize(const LaunchShape &shape) const;
  /// Makes the pipeline the first time, with the help of `cache` if not null.
  Result<VkPipeline> getPipeline(const std::string &entryPoint,
                                 const Constants &constants, BlobCache *cache);
  Result<KernelResources> describe(const std::string &entryPoint,
                                   const Constants &constants);

private:
  using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

  Status createStorageLayout();
  Status compile(Pipeline &pipeline, const std::string &entryPoint,
                 const Constants &constants, VkPipelineCache cache,
                 VkPipelineCreateFlags flags = 0);
  Status compileThrough(BlobCache &blobs, Pipeline &pipeline,
                        const std::string &entryPoint,
                        const Constants &constants);

  LogicalDevice &device;
  std::string bytes;
  ShaderInterface interface;
  bool usesCanary = false;
  Owned<VkShaderModule, vkDestroyShaderModule> module;
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> storageLayout;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout;
  std::map<std::string, std::map<Constants, Pipeline>> pipelines;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_SHADER_H
