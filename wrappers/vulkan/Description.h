// A Vulkan device in the terms of the compiler and the user.

#ifndef GPURUNNER_VULKAN_DESCRIPTION_H
#define GPURUNNER_VULKAN_DESCRIPTION_H

#include "contracts/Device.h"
#include "vulkan/Adapter.h"

namespace gpurunner::vulkan {

/// The target is complete: there is no table of Vulkan devices to add to it.
DeviceDescription describeAdapter(const Adapter &adapter);
Limits describeLimits(const Adapter &adapter);
/// Whether its kernels need the canary of LoopCanary.h.
bool cutsLoopsShort(const Adapter &adapter);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_DESCRIPTION_H
