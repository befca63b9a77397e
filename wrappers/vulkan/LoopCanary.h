// Finds out whether an old lavapipe has cut a kernel's loops short.
//
// In those versions, all the loops of a thread share a budget of 65,535
// iterations, after which every loop exits after one. So a canary runs after
// the kernel: a short loop that sets a flag if it exits early. It is added at
// load time, so that it also covers SPIR-V from other compilers.

#ifndef GPURUNNER_VULKAN_LOOPCANARY_H
#define GPURUNNER_VULKAN_LOOPCANARY_H

#include <cstdint>
#include <vector>

namespace gpurunner::vulkan {

/// The push constants of a module that has a canary.
struct CanaryArguments {
  /// The device address of a 32-bit word, in which the alarm leaves `mark`.
  uint64_t alarm;
  uint32_t mark;
  /// The driver must not know this, or it would unroll the loop. It may still
  /// peel a trip or two off.
  uint32_t trips = 8;
};

/// Gives each entry point a canary if `words` has a loop, and returns whether
/// it has. ShaderInterface::read() has accepted the module.
bool addLoopCanary(std::vector<uint32_t> &words);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_LOOPCANARY_H
