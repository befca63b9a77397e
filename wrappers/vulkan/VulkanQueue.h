// A stream on a Vulkan device.

#ifndef GPURUNNER_VULKAN_VULKANQUEUE_H
#define GPURUNNER_VULKAN_VULKANQUEUE_H

#include "vulkan/LoopAlarm.h"
#include "vulkan/MessageBuffer.h"

namespace gpurunner::vulkan {

std::unique_ptr<Queue> createQueue(Context &context, MessageBuffer &messages,
                                   LoopAlarm &alarm);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_VULKANQUEUE_H
