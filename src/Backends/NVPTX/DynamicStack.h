// The `alloca`s that are not a part of their function's frame.

#ifndef GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H
#define GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H

namespace llvm {
class Module;
} // namespace llvm

namespace gpurunner {

/// Makes each take new stack whenever it runs, and asks the runtime for room.
void keepDynamicAllocas(llvm::Module &module);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_DYNAMICSTACK_H
