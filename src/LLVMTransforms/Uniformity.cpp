// Propagates divergence from its sources along data and sync dependences.

#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

#include <map>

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

  // Taking divergent branches in program order lets an early one stand for all
  // that it encloses. Otherwise a row of early returns takes quadratic time.
  DenseMap<BasicBlock *, unsigned> positions;
  for (BasicBlock &block : function)
    positions.try_emplace(&block, positions.size());
  std::map<unsigned, BasicBlock *> branches;
  while (!work.empty() || !branches.empty()) {
    if (work.empty()) {
      markInfluenced(branches.extract(branches.begin()).mapped());
      continue;
    }
    Instruction *instruction = work.pop_back_val();
    for (User *user : instruction->users())
      markVarying(cast<Instruction>(user));
    if (instruction->isTerminator() && instruction->getNumSuccessors() > 1)
      branches[positions[instruction->getParent()]] = instruction->getParent();
  }
}

/// `branch` ends in a divergent branch. Everything up to its immediate
/// post-dominator is conservatively divergent, and so are the phis where
/// threads reconverge.
void Uniformity::markInfluenced(BasicBlock *branch) {
  if (divergent.contains(branch))
    return;
  for (BasicBlock *block : findInfluenceRegion(branch))
    if (divergent.insert(block).second)
      for (Instruction &inside : *block)
        markVarying(&inside);
  if (BasicBlock *join = findJoin(branch))
    for (PHINode &phi : join->phis())
      markVarying(&phi);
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
