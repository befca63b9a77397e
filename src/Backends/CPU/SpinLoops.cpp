// Inserts yields into spin loops. A block's threads are scheduled cooperatively
// on one core, so a thread that busy-waits for another would hang. A loop may
// spin if its exit depends on memory and it has a fence or an atomic or
// volatile read. The sanitizer also switches threads at atomics, to vary their
// order.

#include "Backends/CPU/ThreadCode.h"
#include "IR/LLVMCalls.h"
#include "LLVMTransforms/KernelModule.h"
#include "contracts/SanitizerAbi.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner::cpu;

template <typename Pattern>
static auto maybeBitCast(const Pattern &pattern) {
  return m_CombineOr(m_BitCast(pattern), pattern);
}

/// Whether `instruction` is the cmpxchg of a lock-free retry loop, which makes
/// progress without waiting for another thread.
static bool isRetriedBy(Instruction &instruction, const Loop &loop) {
  auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  Value *compared = nullptr;
  auto *expected =
      swap && match(swap->getCompareOperand(), maybeBitCast(m_Value(compared)))
          ? dyn_cast<PHINode>(compared)
          : nullptr;
  return expected && expected->getParent() == loop.getHeader() &&
         any_of(expected->incoming_values(), [&](Value *value) {
           return match(value,
                        maybeBitCast(m_ExtractValue<0>(m_Specific(swap))));
         });
}

static bool isSynchronizing(Instruction &instruction) {
  return isa<FenceInst>(instruction) ||
         ((instruction.isAtomic() || instruction.isVolatile()) &&
          !instruction.use_empty());
}

static bool maySynchronize(Instruction &instruction) {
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

/// The reads in the backward slice of the loop's exit conditions.
static SmallVector<Instruction *> findExitReads(Loop &loop) {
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
    // A poll of an mbarrier suspends by itself.
    if (gpurunner::getCalleeName(instruction) == hook::syncPoint &&
        getWait(cast<CallInst>(instruction)) == Wait::Blocked)
      continue;
    // No other thread writes the sanitizer's shadow of private memory.
    if (instruction->hasMetadata(LLVMContext::MD_nosanitize))
      continue;
    if (instruction->mayReadFromMemory())
      reads.push_back(instruction);
    for_each(instruction->operand_values(), add);
    // The phi may be control-dependent on any branch in the loop.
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
    SmallVector<Instruction *> reads = findExitReads(*loop);
    bool synchronizes = any_of(loop->blocks(), [](BasicBlock *block) {
      return any_of(*block, maySynchronize);
    });
    if (reads.empty() || (!synchronizes && !onPlainLoads))
      continue;
    // A change in any value that the loop reads counts as progress.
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
      createSyncPoint(builder, Wait::Yield);
    }
  }
}

/// Whether the next atomic access from `instruction` on is a cmpxchg that is
/// retried with the value that it found.
static bool precedesRetry(Instruction *instruction) {
  while (instruction && !instruction->isAtomic())
    instruction = instruction->getNextNode();
  auto *swap = dyn_cast_if_present<AtomicCmpXchgInst>(instruction);
  return swap && isa<PHINode>(swap->getCompareOperand());
}

void gpurunner::cpu::preemptAtAtomics(Function &kernel) {
  using enum sanitizer::AccessKind;
  for (CallInst *check :
       findCalls(kernel, getCallInfo(RuntimeCall::SanitizeAccess).name)) {
    auto *kind = dyn_cast<ConstantInt>(check->getArgOperand(2));
    // If threads took turns within such a loop, its trips would be quadratic.
    if (!kind ||
        !is_contained({AtomicRead, AtomicWrite, AtomicUpdate},
                      sanitizer::AccessKind(kind->getZExtValue())) ||
        precedesRetry(check))
      continue;
    IRBuilder<> builder(check);
    createSyncPoint(builder, Wait::Preempted);
  }
}
