// The kernels of an image, as one run has loaded them.

#ifndef GPURUNNER_VULKAN_VULKANKERNEL_H
#define GPURUNNER_VULKAN_VULKANKERNEL_H

#include "vulkan/LoopAlarm.h"
#include "vulkan/MessageBuffer.h"

namespace gpurunner::vulkan {

class VulkanModule : public Module {
public:
  /// `cache` may be null.
  VulkanModule(Context &context, MessageBuffer &messages, LoopAlarm &alarm,
               BlobCache *cache);
  ~VulkanModule() override;
  Status initialize(const DeviceImage &image, Console &console);

  Result<std::unique_ptr<Kernel>> load(const KernelInfo &info) override;

private:
  friend class VulkanKernel;

  Status createGlobals();

  Context &context;
  MessageBuffer &messages;
  LoopAlarm &alarm;
  BlobCache *cache;
  Limits limits;
  std::shared_ptr<Shader> shader;
  std::unique_ptr<Memory> globals;
  LaunchHeader header{};
  MessageBuffer::Sender sender{};
  bool mayPrint = false;
};

/// Its pipelines are made at its launches, for they depend on the block's size.
class VulkanKernel : public Kernel {
public:
  VulkanKernel(VulkanModule &module, KernelInfo info,
               const ShaderInterface::EntryPoint &entryPoint)
      : module(module), info(std::move(info)), entryPoint(entryPoint) {}

  Result<KernelResources> describe(const LaunchShape &shape) override;
  /// Adds the launch to the timeline.
  Status launch(const Launch &launch);

private:
  Status checkShape(LaunchShape shape) const;
  void dispatch(Batch &batch, VkPipeline pipeline, const Launch &launch);
  Status launchWithAddresses(VkPipeline pipeline, const Launch &launch);
  Status launchWithDescriptors(VkPipeline pipeline, const Launch &launch);

  VulkanModule &module;
  KernelInfo info;
  const ShaderInterface::EntryPoint &entryPoint;
  /// The current launch's push constants, if the shader has a canary.
  std::optional<CanaryArguments> canary;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_VULKANKERNEL_H
