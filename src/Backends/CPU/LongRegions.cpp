// Adds barriers to long stretches of a thread's code, so that each stretch gets
// a thread loop of its own: the vectoriser's time is quadratic in a loop's
// body. A barrier needs uniform control flow, so threads that have diverged
// meet at a dispatch block, and part again after it.

#include "Backends/CPU/BlockOrder.h"
#include "Backends/CPU/Regions.h"
#include "Backends/CPU/ThreadCode.h"
#include "LLVMTransforms/ControlFlow.h"
#include "LLVMTransforms/Uniformity.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// A region ends as soon as it can once it has so many instructions, or such a
/// long chain of dependent ones.
static constexpr size_t regionSize = 384, chainLength = 128;
/// The most ways on from a dispatch block. Each one takes a branch.
static constexpr size_t maxTargets = 8;

/// The blocks after which a region should end.
static Blocks chooseEnds(const BlockOrder &order,
                         const Uniformity &uniformity) {
  Blocks ends;
  size_t size = 0;
  Chains chains;
  bool isLong = false;
  auto beginRegion = [&] {
    size = 0;
    chains.lengths.clear();
    isLong = false;
  };
  for (BasicBlock *block : order) {
    for (Instruction &instruction : *block) {
      if (getCalleeName(&instruction) == hook::syncPoint)
        beginRegion();
      isLong |= ++size >= regionSize || chains.add(instruction) >= chainLength;
    }
    // Threads cannot meet in a loop that they leave at different times.
    Loop *loop = order.loops.getLoopFor(block);
    if (isLong && !order.isInLoopOfAtMost(block, regionSize) &&
        (!loop || uniformity.hasUniformControl(loop->getHeader()))) {
      ends.insert(block);
      beginRegion();
    }
  }
  return ends;
}

/// For each of `ends` that is under divergent control, routes all threads
/// through a dispatch block. Returns `ends` with those blocks in their places.
static Blocks reconverge(Function &function, const BlockOrder &order,
                         const Uniformity &uniformity, const Blocks &ends) {
  std::optional<Reg2MemScope> reg2mem;
  Blocks meetings, sinceMeeting;
  for (BasicBlock *block : order) {
    bool isUniform = uniformity.hasUniformControl(block);
    if (isUniform)
      sinceMeeting.clear();
    sinceMeeting.insert(block);
    if (!ends.contains(block))
      continue;
    if (isUniform) {
      meetings.insert(block);
      continue;
    }
    Blocks targets;
    for (BasicBlock *passed : sinceMeeting)
      for (BasicBlock *next : successors(passed))
        if (!sinceMeeting.contains(next))
          targets.insert(next);
    if (targets.size() > maxTargets)
      continue;
    if (!reg2mem)
      reg2mem.emplace(function);
    BasicBlock *dispatch = createDispatchBlock(*reg2mem, sinceMeeting, targets);
    meetings.insert(dispatch);
    sinceMeeting.clear();
    for (BasicBlock &added :
         make_range(dispatch->getIterator(), function.end()))
      sinceMeeting.insert(&added);
  }
  return meetings;
}

void cpu::splitLongRegions(Function &function) {
  splitLongBlocks(function, chainLength / 2);
  BlockOrder order(function);
  std::optional<Uniformity> uniformity(std::in_place, function, isThreadId);
  Blocks ends = chooseEnds(order, *uniformity);
  Blocks meetings = reconverge(function, order, *uniformity, ends);
  // Unstructured control flow may lead past a dispatch block.
  if (meetings != ends)
    uniformity.emplace(function, isThreadId);
  for (BasicBlock *block : meetings) {
    IRBuilder<> builder(block->getTerminator());
    if (uniformity->hasUniformControl(block))
      createSyncPoint(builder, Wait::Barrier);
  }
}
