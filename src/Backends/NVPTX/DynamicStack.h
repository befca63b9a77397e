// The `alloca`s that are not a part of their function's frame.

#ifndef GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H
#define GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H

#include "contracts/CompiledProgram.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Serves them from an array in the frame. Adds the assertions that it has room
/// to `messages`.
void lowerDynamicAllocas(llvm::Function &function,
                         std::vector<DeviceMessage> &messages);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H
