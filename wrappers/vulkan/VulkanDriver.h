// Vulkan's row of the table of drivers, which covers every installed ICD.

#ifndef GPURUNNER_VULKAN_VULKANDRIVER_H
#define GPURUNNER_VULKAN_VULKANDRIVER_H

#include "contracts/Device.h"

namespace gpurunner::vulkan {

DriverEntry getDriverEntry();

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_VULKANDRIVER_H
