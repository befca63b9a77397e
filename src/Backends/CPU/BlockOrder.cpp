// Orders a function's basic blocks, measures them, and bounds their length.

#include "Backends/CPU/BlockOrder.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// A post-order from a search that takes the successor first which dominates
/// the most blocks.
static SmallVector<BasicBlock *> searchLongestFirst(DominatorTree &dominators) {
  dominators.updateDFSNumbers();
  auto countDominated = [&](BasicBlock *block) {
    return dominators[block]->getDFSNumOut() - dominators[block]->getDFSNumIn();
  };
  SmallVector<BasicBlock *> order;
  SmallPtrSet<BasicBlock *, 32> seen;
  SmallVector<std::pair<BasicBlock *, bool>> stack = {
      {dominators.getRoot(), false}};
  while (!stack.empty()) {
    auto [block, isDone] = stack.pop_back_val();
    if (isDone)
      order.push_back(block);
    if (!seen.insert(block).second)
      continue;
    stack.emplace_back(block, true);
    SmallVector<BasicBlock *, 2> nexts(successors(block));
    sort(nexts, [&](BasicBlock *a, BasicBlock *b) {
      return std::pair(countDominated(a), a->getNumber()) <
             std::pair(countDominated(b), b->getNumber());
    });
    for (BasicBlock *next : nexts)
      stack.emplace_back(next, false);
  }
  return order;
}

BlockOrder::BlockOrder(Function &function) {
  DominatorTree dominators(function);
  loops.analyze(dominators);
  DenseMap<Loop *, SmallVector<BasicBlock *>> members;
  SmallVector<BasicBlock *> postOrder = searchLongestFirst(dominators);
  for (BasicBlock *block : reverse(postOrder)) {
    for (Loop *loop = loops.getLoopFor(block); loop;
         loop = loop->getParentLoop()) {
      members[loop].push_back(block);
      sizes[loop] += block->size();
    }
  }
  std::function<void(BasicBlock *)> add = [&](BasicBlock *block) {
    if (blocks.insert(block) && loops.isLoopHeader(block))
      for_each(members.at(loops.getLoopFor(block)), add);
  };
  for_each(reverse(postOrder), add);
}

bool BlockOrder::isInLoopOfAtMost(BasicBlock *block, size_t size) const {
  Loop *loop = loops.getLoopFor(block);
  return loop && sizes.lookup(loop) <= size;
}

unsigned Chains::add(Instruction &instruction) {
  unsigned longest = 0;
  for (Value *operand : instruction.operand_values())
    longest = std::max(longest, lengths.lookup(operand));
  return lengths[&instruction] = longest + 1;
}

void cpu::splitLongBlocks(Function &function, size_t size) {
  // In reverse, so that each instruction moves once.
  size_t length = 0;
  bool isWithinAtomic = false;
  SmallVector<Instruction *> all = collectAll(function);
  for (Instruction *instruction : reverse(all)) {
    length = instruction->isTerminator() ? 1 : length + 1;
    isWithinAtomic ^= instruction->hasMetadata(wasAtomicMetadata);
    // Allocas open the entry block, and are static only there.
    if (length >= size && !isWithinAtomic && instruction->getPrevNode() &&
        !isa<PHINode, AllocaInst>(instruction)) {
      instruction->getParent()->splitBasicBlock(instruction);
      length = 0;
    }
  }
}
