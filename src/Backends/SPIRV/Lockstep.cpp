// In Vulkan, a barrier must be reached by all the threads of a block or none,
// and so must a shuffle that goes through workgroup memory. Where a kernel
// cannot be shown to keep to that, every thread is taken past all of its blocks
// in one order, and runs those that are its own. A thread that has returned, or
// went another way, then still attends each barrier.

#include "Backends/SPIRV/Exchange.h"
#include "Backends/SPIRV/Kernel.h"
#include "IR/Primitives.h"
#include "LLVMTransforms/ControlFlow.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
/// The calls that need the whole block, each with whether the thread means it.
using Meetings = MapVector<CallInst *, Value *>;
using BlockSet = SmallPtrSet<const BasicBlock *, 16>;

class Linearizer : IRBuilder<> {
public:
  /// Each meeting is the first instruction of its block.
  Linearizer(Function &function, Exchange &exchange, Meetings &meetings,
             const BlockSet &divergent);

  void run();

private:
  void addContents(Loop *loop);
  void addLoop(Loop *loop);
  void addGuarded(ArrayRef<BasicBlock *> blocks, bool isLoop);

  Value *isNext(BasicBlock *block) {
    return CreateICmpEQ(CreateLoad(getInt32Ty(), next),
                        getInt32(numbers[block]));
  }

  Function &function;
  Exchange &exchange;
  Meetings &meetings;
  const BlockSet &divergent;
  DenseMap<BasicBlock *, CallInst *> meetingIn;

  LoopInfo loops;
  SmallVector<BasicBlock *> order;
  DenseMap<BasicBlock *, unsigned> numbers;
  Demotion demotion;
  /// The number of the block that the thread is to run next.
  AllocaInst *next;
};
} // namespace

Linearizer::Linearizer(Function &function, Exchange &exchange,
                       Meetings &meetings, const BlockSet &divergent)
    : IRBuilder(function.getContext()), function(function), exchange(exchange),
      meetings(meetings), divergent(divergent), loops(DominatorTree(function)),
      demotion(function), next(demotion.createSlot()) {
  for (CallInst *call : make_first_range(meetings))
    meetingIn[call->getParent()] = call;

  // All that comes before a meeting on any path goes first, so that barriers in
  // the two arms of a branch act as one, as they do on NVIDIA's GPUs.
  DenseMap<BasicBlock *, unsigned> phases;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    unsigned phase = 0;
    for (BasicBlock *from : predecessors(block))
      phase = std::max(phase, phases.lookup(from));
    phases[block] = phase + meetingIn.contains(block);
    numbers[block] = order.size();
    if (!block->isEntryBlock())
      order.push_back(block);
  }
  std::ranges::sort(order, {}, [&](BasicBlock *block) {
    return std::pair(phases[block], numbers[block]);
  });
}

/// Adds one block, or a loop without meetings, for the threads that want it.
void Linearizer::addGuarded(ArrayRef<BasicBlock *> blocks, bool isLoop) {
  BasicBlock *first = blocks.front(), *after = createBlock(function);
  Value *isWanted = isNext(first);
  if (CallInst *meeting = meetingIn.lookup(first)) {
    // It follows the loads of its operands.
    GetInsertBlock()->splice(GetInsertPoint(), first, first->begin(),
                             std::next(meeting->getIterator()));
    meetings[meeting] = isWanted;
  }
  CreateCondBr(isWanted, first, after);

  for (BasicBlock *block : blocks) {
    divert(block, after, next, [&](BasicBlock *to) -> std::optional<unsigned> {
      if (isLoop && is_contained(blocks, to))
        return std::nullopt;
      return numbers[to];
    });
    // The thread keeps this block's number, which it never passes again.
    if (isa<ReturnInst>(block->getTerminator())) {
      block->getTerminator()->eraseFromParent();
      BranchInst::Create(after, block);
    }
  }
  SetInsertPoint(after);
}

void Linearizer::addLoop(Loop *loop) {
  if (none_of(loop->blocks(),
              [&](BasicBlock *block) { return meetingIn.contains(block); }))
    return addGuarded(loop->getBlocks(), /*isLoop=*/true);

  BasicBlock *top = createBlock(function), *after = createBlock(function);
  CreateBr(top);
  SetInsertPoint(top);
  addContents(loop);
  Value *again = isNext(loop->getHeader());
  if (divergent.contains(loop->getHeader()))
    again = exchange.holdsForAny(*this, again);
  CreateCondBr(again, top, after);
  SetInsertPoint(after);
}

/// Of a loop, or with none, of the function.
void Linearizer::addContents(Loop *loop) {
  for (BasicBlock *block : order) {
    Loop *own = loops.getLoopFor(block);
    if (own == loop)
      addGuarded(block, /*isLoop=*/false);
    else if (own && own->getHeader() == block && own->getParentLoop() == loop)
      addLoop(own);
  }
}

void Linearizer::run() {
  BasicBlock *start = createBlock(function);
  divert(&function.getEntryBlock(), start, next,
         [&](BasicBlock *to) { return numbers[to]; });
  SetInsertPoint(start);
  addContents(nullptr);
  CreateRetVoid();
}

static BlockSet findDivergentBlocks(Function &function) {
  Uniformity uniformity(function, [](CallInst &call) {
    return getCalleeName(&call) == hook::threadId;
  });

  BlockSet divergent;
  for (BasicBlock &block : function)
    if (!uniformity.isRunTogether(&block))
      divergent.insert(&block);
  return divergent;
}

void vulkan::runInLockstep(Kernel &kernel) {
  Function &function = kernel.function;
  normalizeControlFlow(function);
  Meetings meetings;
  bool usesLanes = false;
  for (CallInst *call : collectAll<CallInst>(function)) {
    StringRef name = getCalleeName(call);
    bool isOfLanes = name == primitive::shuffle ||
                     name == primitive::activeLanes ||
                     name == primitive::syncLanes;
    usesLanes |= isOfLanes;
    if (name == hook::barrier || (isOfLanes && !kernel.hasSubgroups()))
      meetings[call] = ConstantInt::getTrue(call->getContext());
  }

  Exchange exchange(kernel);
  BlockSet divergent =
      meetings.empty() ? BlockSet() : findDivergentBlocks(function);
  if (any_of(make_first_range(meetings), [&](CallInst *call) {
        return divergent.contains(call->getParent());
      })) {
    for (CallInst *call : make_first_range(meetings))
      call->getParent()->splitBasicBlock(call);
    Linearizer(function, exchange, meetings, divergent).run();
  }
  for (auto [call, isMeant] : meetings)
    exchange.emulate(call, isMeant);
  if (usesLanes && kernel.hasSubgroups())
    numberThreadsByLane(function);
}
