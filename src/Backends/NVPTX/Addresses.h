// Cheaper address arithmetic for memrefs with dynamic strides.

#ifndef GPURUNNER_BACKENDS_NVPTX_ADDRESSES_H
#define GPURUNNER_BACKENDS_NVPTX_ADDRESSES_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Must run after the optimiser. Leaves a kernel that has loops to strength
/// reduction.
void factorAddresses(llvm::Function &kernel);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_ADDRESSES_H
