// Utilities for the passes that restructure a kernel's control-flow graph.

#ifndef GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H
#define GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace gpurunner {

using Blocks = llvm::SmallSetVector<llvm::BasicBlock *, 8>;

llvm::BasicBlock *createBlock(llvm::Function &function);

/// Makes the CFG reducible, with no unreachable blocks and no terminators other
/// than `br` and `ret`. `function` must return void.
void normalizeControlFlow(llvm::Function &function);

/// Runs reg2mem on construction and mem2reg on destruction. In between, edges
/// can be redirected without updating phis or preserving dominance.
class Reg2MemScope {
public:
  explicit Reg2MemScope(llvm::Function &function);
  ~Reg2MemScope();

  /// Adds an i32 slot, which is promoted along with the others.
  llvm::AllocaInst *createSlot();

private:
  llvm::Function &function;
  llvm::SmallVector<llvm::AllocaInst *> slots;
};

/// Redirects to `dispatch` each edge from `block` whose successor has a
/// `number`, and stores that number in `slot` unless it is null.
void redirectEdges(
    llvm::BasicBlock *block, llvm::BasicBlock *dispatch, llvm::AllocaInst *slot,
    llvm::function_ref<std::optional<unsigned>(llvm::BasicBlock *)> number);

/// Routes the edges from `inside` to `targets` through one new block, which
/// branches on to the original target, like LLVM's ControlFlowHub.
llvm::BasicBlock *createDispatchBlock(Reg2MemScope &reg2mem,
                                      const Blocks &inside,
                                      const Blocks &targets);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_CONTROLFLOW_H
