// Device timestamps, implemented with query pools.

#ifndef GPURUNNER_VULKAN_CLOCK_H
#define GPURUNNER_VULKAN_CLOCK_H

#include "vulkan/Timeline.h"

namespace gpurunner::vulkan {

/// Lends each timestamp a query, from pools that grow with the demand.
class Clock {
public:
  Clock(LogicalDevice &device, Timeline &timeline)
      : device(device), timeline(timeline) {}

  /// The moment at which all the ops so far have ended.
  Result<std::unique_ptr<Timestamp>> stamp();

private:
  class Stamp;

  struct Query {
    VkQueryPool pool;
    uint32_t index;
    Serial lastUse = 0;
  };

  Status addPool();

  LogicalDevice &device;
  Timeline &timeline;
  std::vector<Owned<VkQueryPool, vkDestroyQueryPool>> pools;
  /// The one that has been free the longest comes first.
  std::deque<Query> freeQueries;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_CLOCK_H
