// Picks the grid-stride loops for LLVM to unroll. NVIDIA's assembler does those
// whose step is a power of two by itself, and nvcc does the others.

#include "Backends/FastVersions.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static bool hasOddStep(Loop &loop) {
  BasicBlock *latch = loop.getLoopLatch();
  return latch && any_of(loop.getHeader()->phis(), [&](PHINode &phi) {
           Value *step = nullptr;
           auto *exit = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
           return exit && exit->isConditional() &&
                  match(exit->getCondition(),
                        m_ICmp(m_Specific(&phi), m_Value())) &&
                  match(phi.getIncomingValueForBlock(latch),
                        m_Add(m_Specific(&phi), m_Value(step))) &&
                  loop.isLoopInvariant(step) && !match(step, m_Power2());
         });
}

void gpurunner::unrollStridedLoops(Function &kernel) {
  constexpr size_t maxSize = 64;
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    size_t size = 0;
    bool loads = false, waits = false;
    for (BasicBlock *block : loop->blocks()) {
      for (Instruction &instruction : *block) {
        ++size;
        loads |= isa<LoadInst>(instruction);
        waits |= instruction.isAtomic() || (isa<CallInst>(instruction) &&
                                            (!isa<IntrinsicInst>(instruction) ||
                                             instruction.mayHaveSideEffects()));
      }
    }
    if (loop->isInnermost() && loads && !waits && size <= maxSize &&
        !loop->getLoopID() && hasOddStep(*loop))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", 4);
  }
}
