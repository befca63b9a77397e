// Divergence analysis at the scope of a thread block, not of a subgroup: which
// values are uniform, and which basic blocks run under uniform control flow.

#ifndef GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H
#define GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

namespace gpurunner {

/// Marks the load and the store that an atomic became, which are divergent.
inline constexpr llvm::StringLiteral wasAtomicMetadata = "gpurunner.was_atomic";

/// Assumes a race-free kernel, so a plain load of a uniform address is uniform.
class Uniformity {
public:
  /// `function` must have a single return. `isThreadId` identifies the calls
  /// that are divergent although they access no memory.
  Uniformity(llvm::Function &function,
             llvm::function_ref<bool(llvm::CallInst &)> isThreadId);

  bool isUniform(const llvm::Value *value) const {
    return !varying.contains(value);
  }
  bool hasUniformControl(const llvm::BasicBlock *block) const {
    return !divergent.contains(block);
  }

  llvm::PostDominatorTree postDominators;

private:
  void markVarying(llvm::Instruction *instruction);
  void markInfluenced(llvm::BasicBlock *branch);
  llvm::BasicBlock *findJoin(llvm::BasicBlock *block) const;
  /// The blocks reachable from `block` before its immediate post-dominator.
  llvm::SmallVector<llvm::BasicBlock *>
  findInfluenceRegion(llvm::BasicBlock *block) const;

  llvm::SmallPtrSet<const llvm::Value *, 32> varying;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> divergent;
  llvm::SmallVector<llvm::Instruction *> work;
};

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_UNIFORMITY_H
