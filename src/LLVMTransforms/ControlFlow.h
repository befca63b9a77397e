// What the steps that rearrange a kernel's blocks share.

#ifndef GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H
#define GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace gpurunner {

using Blocks = llvm::SmallSetVector<llvm::BasicBlock *, 8>;

llvm::BasicBlock *createBlock(llvm::Function &function);

/// Leaves no terminators but branches and returns, no unreachable block, and no
/// cycle with several ways in.
void normalizeControlFlow(llvm::Function &function);

/// While this lives, values cross between blocks only in stack slots, so edges
/// can be moved without a thought for phis and dominance.
class Demotion {
public:
  explicit Demotion(llvm::Function &function);
  ~Demotion();

  /// A variable of type i32.
  llvm::AllocaInst *createSlot();

private:
  llvm::Function &function;
  llvm::SmallVector<llvm::AllocaInst *> slots;
};

/// Sends to `hub` those edges out of `block` for whose targets `number` has a
/// value. If there is a `slot`, that value is left in it.
void divert(
    llvm::BasicBlock *block, llvm::BasicBlock *hub, llvm::AllocaInst *slot,
    llvm::function_ref<std::optional<unsigned>(llvm::BasicBlock *)> number);

/// Makes the edges from `inside` to `targets` pass through one new block.
llvm::BasicBlock *createHub(Demotion &demotion, const Blocks &inside,
                            const Blocks &targets);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H
