// FastISel folds a load into its user if a chain of single uses leads from
// there to the instruction after the load. It follows that chain through a phi
// too, and then moves the load past a store.
//
// Test: upstream/x86-fast-isel-moves-load-past-store.ll

#include "Transforms/Workarounds/LLVMPasses.h"

#include "llvm/IR/CFG.h"

using namespace llvm;

/// The chain ends where it leaves the load's block, so the phis get their own.
void gpurunner::separateLoopPhis(Function &function) {
  for (BasicBlock &block : function)
    if (!block.phis().empty() && is_contained(successors(&block), &block))
      block.splitBasicBlock(block.getFirstInsertionPt());
}
