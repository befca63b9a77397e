// Gives kernels subgroups of 32 consecutive threads, whatever the device has.

#ifndef GPURUNNER_BACKENDS_SPIRV_EXCHANGE_H
#define GPURUNNER_BACKENDS_SPIRV_EXCHANGE_H

#include "Backends/SPIRV/Kernel.h"

namespace gpurunner::vulkan {

/// Emulates subgroup ops through workgroup memory. The emitted code contains
/// barriers, so every thread of the block must execute it.
class Exchange {
public:
  explicit Exchange(Kernel &kernel) : kernel(kernel) {}

  /// Whether `condition` holds in any thread of the block.
  llvm::Value *holdsForAny(llvm::IRBuilderBase &builder,
                           llvm::Value *condition);
  /// Replaces `call` if it is a subgroup primitive. `isActive` is false in the
  /// threads that execute it only for the sake of its barriers.
  void emulate(llvm::CallInst *call, llvm::Value *isActive);

private:
  llvm::Value *shuffle(llvm::IRBuilderBase &builder, llvm::Value *value,
                       llvm::Value *lane);
  /// The bitwise OR of `bits` over all threads that pass the same `slot`.
  llvm::Value *reduceOr(llvm::IRBuilderBase &builder, llvm::Value *slot,
                        llvm::Value *bits);

  Kernel &kernel;
  /// A word for each thread, and one for each subgroup. Null until needed.
  llvm::GlobalVariable *values = nullptr;
  llvm::GlobalVariable *votes = nullptr;
};

/// For a device whose own subgroups have 32 lanes. Vulkan does not say which
/// threads share one, so thread ids are derived from lanes.
void numberThreadsByLane(llvm::Function &function);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_EXCHANGE_H
