// The process's connection to the Vulkan loader.

#ifndef GPURUNNER_VULKAN_INSTANCE_H
#define GPURUNNER_VULKAN_INSTANCE_H

#include "vulkan/Context.h"

namespace gpurunner::vulkan {

/// There is at most one at a time, and at most one Context for each of its
/// adapters. They last while anyone holds them, as CUDA's primary contexts do,
/// which is how a worker keeps them between runs.
class Instance {
public:
  static Result<std::shared_ptr<Instance>> retain();
  ~Instance();

  /// Those that can run our kernels, the likely fastest first. Never empty.
  const std::vector<Adapter> &getAdapters() const { return adapters; }
  /// The instance must outlive the context.
  Result<std::shared_ptr<Context>> retainContext(int ordinal);

  /// Runs share the contexts, and so Driver::getLock().
  std::mutex deviceLock;

private:
  Status initialize();
  Status findAdapters(uint32_t version);

  VkInstance handle = nullptr;
  std::vector<Adapter> adapters;
  std::mutex mutex;
  std::map<int, std::weak_ptr<Context>> contexts;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_INSTANCE_H
