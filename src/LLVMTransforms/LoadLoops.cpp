// Adds unroll metadata to loops that are bound by load latency. The unroll
// counts are those that did best on Hopper, in tests/benchmarks/nvcc.py.

#include "LLVMTransforms/LoadLoops.h"
#include "IR/Conventions.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner;

static constexpr const char *unrollCount = "llvm.loop.unroll.count";

static bool mayWait(const Instruction &instruction) {
  return instruction.isAtomic() ||
         (isa<CallInst>(instruction) && (!isa<IntrinsicInst>(instruction) ||
                                         instruction.mayHaveSideEffects()));
}

/// Whether `loop` is small, innermost, loads from a buffer, and has no hints.
static bool isLoadLoop(const Loop &loop) {
  constexpr size_t maxSize = 64;
  size_t size = 0;
  bool loads = false;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      if (mayWait(instruction))
        return false;
      auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
      size += vector ? vector->getNumElements() : 1;
      auto *load = dyn_cast<LoadInst>(&instruction);
      loads |= load && load->getPointerAddressSpace() != workgroupAddressSpace;
    }
  }
  return loop.isInnermost() && loads && size <= maxSize && !loop.getLoopID();
}

/// The exit condition in the header of a lowered `scf.for`, or null.
static ICmpInst *findExitCondition(const Loop &loop) {
  auto *exit = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  return exit && exit->isConditional()
             ? dyn_cast<ICmpInst>(exit->getCondition())
             : nullptr;
}

/// ptxas unrolls by itself if the step is a power of two.
static bool hasNonPowerOfTwoStep(const Loop &loop) {
  ICmpInst *test = findExitCondition(loop);
  auto *counter = test ? dyn_cast<PHINode>(test->getOperand(0)) : nullptr;
  BasicBlock *latch = loop.getLoopLatch();
  Value *step = nullptr;
  return counter && latch && counter->getParent() == loop.getHeader() &&
         match(counter->getIncomingValueForBlock(latch),
               m_Add(m_Specific(counter), m_Value(step))) &&
         loop.isLoopInvariant(step) && !match(step, m_Power2());
}

void gpurunner::unrollStridedLoops(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (isLoadLoop(*loop) && hasNonPowerOfTwoStep(*loop))
      addStringMetadataToLoop(loop, unrollCount, 4);
}

static bool hasOneLoad(const Loop &loop) {
  size_t loads = 0;
  for (const BasicBlock *block : loop.blocks())
    loads += count_if(*block, IsaPred<LoadInst>);
  return loads == 1;
}

bool gpurunner::unrollStreamingLoops(Function &kernel, const Dim3 &grid,
                                     const Dim3 &block) {
  auto [x, y, z] = grid;
  bool hasFewThreads = x && double(x) * double(y * z) * double(volume(block)) <=
                                double(hopperThreads) / 2;
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  // A tiled kernel needs its registers for the tiles.
  if (!all_of(loops, std::mem_fn(&Loop::isInnermost)) ||
      any_of(instructions(kernel), IsaPred<AllocaInst>))
    return false;
  bool hasAny = false;
  for (Loop *loop : loops) {
    ICmpInst *test = findExitCondition(*loop);
    if (test && !isa<Constant>(test->getOperand(1)) && isLoadLoop(*loop)) {
      addStringMetadataToLoop(loop, unrollCount,
                              hasFewThreads && hasOneLoad(*loop) ? 16 : 8);
      hasAny = true;
    }
  }
  return hasAny;
}

void gpurunner::keepPipelinesRolled(Function &function) {
  // LLVM has no metadata for that, but leaves a loop that it has peeled enough.
  constexpr unsigned enough = 1 << 16;
  auto synchronizes = [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      return call && call->isConvergent();
    });
  };
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (any_of(loop->blocks(), synchronizes))
      addStringMetadataToLoop(loop, "llvm.loop.peeled.count", enough);
}
