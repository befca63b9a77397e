// The per-device state that all runs of a process share.

#ifndef GPURUNNER_VULKAN_CONTEXT_H
#define GPURUNNER_VULKAN_CONTEXT_H

#include "vulkan/Clock.h"
#include "vulkan/Heap.h"
#include "vulkan/Shader.h"

#include <list>

namespace gpurunner::vulkan {

/// Not thread-safe, except for the timeline.
class Context {
public:
  explicit Context(const Adapter &adapter) : device(adapter) {}
  ~Context();
  Status initialize();

  /// The module may come with the pipelines of an earlier run.
  Result<std::shared_ptr<Shader>> loadShader(const std::string &bytes);

  LogicalDevice device;
  Timeline timeline{device};
  Heap heap{device, timeline};
  Clock clock{device, timeline};

private:
  /// An LRU cache, most recent first.
  std::list<std::shared_ptr<Shader>> shaders;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_CONTEXT_H
