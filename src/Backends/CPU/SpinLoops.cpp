// The threads of a block take turns on one core, so one that waits in a loop
// for another has to say so. A loop may be waiting if it reads memory in a way
// that is meant to see other threads' writes, and memory decides when it ends.

#include "Backends/CPU/ThreadCode.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner::cpu;

/// A compare-and-swap that is tried again with what it found, until it
/// succeeds, waits for no one.
static bool isRetriedBy(Instruction &instruction, const Loop &loop) {
  auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  auto *expected =
      swap ? dyn_cast<PHINode>(swap->getCompareOperand()) : nullptr;
  return expected && expected->getParent() == loop.getHeader() &&
         any_of(expected->incoming_values(), [&](Value *value) {
           return match(value, m_ExtractValue<0>(m_Specific(swap)));
         });
}

static bool isSynchronizing(Instruction &instruction) {
  return isa<FenceInst>(instruction) ||
         ((instruction.isAtomic() || instruction.isVolatile()) &&
          !instruction.use_empty());
}

static bool seesOtherThreads(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return isSynchronizing(instruction);
  Function *callee = call->getCalledFunction();
  return !callee ||
         any_of(gpurunner::findReachable(*callee), [](Constant *reached) {
           auto *function = dyn_cast<Function>(reached);
           return function && any_of(instructions(function), isSynchronizing);
         });
}

/// The reads within `loop` that decide when it ends.
static SmallVector<Instruction *> findDecidingReads(Loop &loop) {
  SetVector<Instruction *> slice;
  auto add = [&](Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value))
      if (loop.contains(instruction))
        slice.insert(instruction);
  };
  for (BasicBlock *block : loop.blocks())
    if (loop.isLoopExiting(block))
      add(block->getTerminator());

  SmallVector<Instruction *> reads;
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < slice.size(); ++i) {
    Instruction *instruction = slice[i];
    Instruction *swap = nullptr;
    if (match(instruction, m_ExtractValue<1>(m_Instruction(swap))) &&
        isRetriedBy(*swap, loop))
      continue;
    if (instruction->mayReadFromMemory())
      reads.push_back(instruction);
    for_each(instruction->operand_values(), add);
    // Any branch may have had a say in which value came.
    if (isa<PHINode>(instruction) &&
        (instruction->getParent() != loop.getHeader() || !loop.getLoopLatch()))
      for (BasicBlock *block : loop.blocks())
        add(block->getTerminator());
  }
  return reads;
}

void gpurunner::cpu::yieldInSpinLoops(Function &kernel, bool onPlainLoads) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<Instruction *> reads = findDecidingReads(*loop);
    bool looksOutside = any_of(loop->blocks(), [](BasicBlock *block) {
      return any_of(*block, seesOtherThreads);
    });
    if (reads.empty() || (!looksOutside && !onPlainLoads))
      continue;
    // Any of them may show that the loop is getting somewhere.
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : *block)
        if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
            is_contained(reads, &instruction))
          instruction.setMetadata(observedMetadata,
                                  MDNode::get(kernel.getContext(), {}));

    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    for (BasicBlock *latch : latches) {
      BasicBlock *edge =
          SplitEdge(latch, loop->getHeader(), &dominators, &loops);
      IRBuilder<> builder(edge->getTerminator());
      builder.SetCurrentDebugLocation(reads.front()->getDebugLoc());
      createMeet(builder, Wait::Yield);
    }
  }
}
