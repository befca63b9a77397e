// The layout of a block's spill area, in which thread loops keep each thread's
// values and private memory.

#ifndef GPURUNNER_BACKENDS_CPU_SPILLLAYOUT_H
#define GPURUNNER_BACKENDS_CPU_SPILLLAYOUT_H

#include "Backends/CPU/ThreadCode.h"

namespace gpurunner::cpu {

/// Allocates arrays of one element per thread.
class SpillLayout {
public:
  explicit SpillLayout(int64_t maxThreads) : maxThreads(maxThreads) {}

  struct Array {
    uint64_t offset = 0, stride = 0;

    llvm::Value *getElement(llvm::IRBuilderBase &builder, llvm::Value *spill,
                            llvm::Value *thread) const {
      return builder.CreateInBoundsGEP(
          llvm::ArrayType::get(builder.getInt8Ty(), stride),
          createField(builder, spill, offset), thread);
    }
  };

  Array add(uint64_t elementBytes, llvm::Align alignment) {
    uint64_t stride = llvm::alignTo(elementBytes, alignment);
    if (auto &same = released[stride];
        !same.empty() && isAligned(alignment, same.back()))
      return {same.pop_back_val(), stride};
    Array array{llvm::alignTo(bytes, std::max(alignment, llvm::Align(64))),
                stride};
    bytes = array.offset + array.stride * maxThreads;
    return array;
  }

  void release(Array array) { released[array.stride].push_back(array.offset); }

  uint64_t bytes = 0;

private:
  int64_t maxThreads;
  /// The offsets of the arrays that are free again, by stride.
  llvm::DenseMap<uint64_t, llvm::SmallVector<uint64_t>> released;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_SPILLLAYOUT_H
