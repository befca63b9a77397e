// Propagates divergence from its sources along data and sync dependences.

#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpurunner;

static bool isSourceOfDivergence(Instruction &instruction,
                                 function_ref<bool(CallInst &)> isThreadId) {
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return isThreadId(*call) || !call->doesNotAccessMemory();
  return instruction.isAtomic() || instruction.isVolatile() ||
         instruction.hasMetadata(wasAtomicMetadata) ||
         isa<AllocaInst>(instruction);
}

Uniformity::Uniformity(Function &function,
                       function_ref<bool(CallInst &)> isThreadId)
    : postDominators(function) {
  for (Instruction &instruction : instructions(function))
    if (isSourceOfDivergence(instruction, isThreadId))
      markVarying(&instruction);

  while (!work.empty()) {
    Instruction *instruction = work.pop_back_val();
    for (User *user : instruction->users())
      markVarying(cast<Instruction>(user));
    if (!instruction->isTerminator() || instruction->getNumSuccessors() < 2)
      continue;

    // A divergent branch. Everything up to its immediate post-dominator is
    // conservatively divergent, and so are the phis where threads reconverge.
    for (BasicBlock *block : findInfluenceRegion(instruction->getParent()))
      if (divergent.insert(block).second)
        for (Instruction &inside : *block)
          markVarying(&inside);
    if (BasicBlock *join = findJoin(instruction->getParent()))
      for (PHINode &phi : join->phis())
        markVarying(&phi);
  }
}

void Uniformity::markVarying(Instruction *instruction) {
  if (varying.insert(instruction).second)
    work.push_back(instruction);
}

/// The immediate post-dominator of `block`, or null if it has none.
BasicBlock *Uniformity::findJoin(BasicBlock *block) const {
  const DomTreeNode *node = postDominators.getNode(block);
  return node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
}

SmallVector<BasicBlock *>
Uniformity::findInfluenceRegion(BasicBlock *block) const {
  BasicBlock *join = findJoin(block);
  SetVector<BasicBlock *, SmallVector<BasicBlock *>> blocks;
  auto addSuccessors = [&](BasicBlock *from) {
    for (BasicBlock *successor : successors(from))
      if (successor != join)
        blocks.insert(successor);
  };
  addSuccessors(block);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < blocks.size(); ++i)
    addSuccessors(blocks[i]);
  return blocks.takeVector();
}
