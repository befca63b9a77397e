// Reports the truncated loops that the canaries of LoopCanary.h detect.

#ifndef GPURUNNER_VULKAN_LOOPALARM_H
#define GPURUNNER_VULKAN_LOOPALARM_H

#include "vulkan/Context.h"
#include "vulkan/LoopCanary.h"

namespace gpurunner::vulkan {

/// Thread-safe.
class LoopAlarm {
public:
  explicit LoopAlarm(Context &context) : context(context) {}

  /// The arguments for the canary of a launch at `site`, which may be null.
  Result<CanaryArguments> arm(const Site *site);
  /// Follows a wait, and fails if a kernel's loops were cut.
  Status check();

private:
  Context &context;
  std::mutex mutex;
  /// One word: 0, or 1 more than the index of a site.
  std::unique_ptr<Memory> memory;
  std::vector<const Site *> sites;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_LOOPALARM_H
