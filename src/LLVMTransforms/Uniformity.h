// Proves which values are the same in all the threads of a block, and which
// blocks of code all of them run together.

#ifndef GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H
#define GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

namespace gpurunner {

/// Marks the accesses that were atomic, and so depend on those of other
/// threads.
inline constexpr llvm::StringLiteral wasAtomicMetadata = "gpurunner.was_atomic";

/// It takes the kernel to be free of races, so that threads which load from one
/// address between two barriers get one value.
class Uniformity {
public:
  /// The function has one return. `isThreadId` tells the calls that differ from
  /// thread to thread, though they read no memory.
  Uniformity(llvm::Function &function,
             llvm::function_ref<bool(llvm::CallInst &)> isThreadId);

  bool isUniform(const llvm::Value *value) const {
    return !varying.contains(value);
  }
  bool isRunTogether(const llvm::BasicBlock *block) const {
    return !divergent.contains(block);
  }

  /// The blocks that may run after `block` and before its paths join again.
  llvm::SmallVector<llvm::BasicBlock *>
  findBlocksUnder(llvm::BasicBlock *block) const;

private:
  void markVarying(llvm::Instruction *instruction);
  llvm::BasicBlock *findJoin(llvm::BasicBlock *block) const;

  llvm::PostDominatorTree postDominators;
  llvm::SmallPtrSet<const llvm::Value *, 32> varying;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> divergent;
  llvm::SmallVector<llvm::Instruction *> work;
};

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H
