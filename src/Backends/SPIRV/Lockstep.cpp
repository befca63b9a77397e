// Control-flow linearization for barriers under divergent control flow. Vulkan
// requires all threads of a block to reach a barrier, including those inside an
// emulated shuffle. Where that cannot be proved, every thread visits all basic
// blocks in one order, each guarded by a per-thread "next block" variable.
// Barriers go outside the guards, so inactive threads still reach them.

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
/// The calls that all threads must execute, each with its active predicate.
using Collectives = MapVector<CallInst *, Value *>;
using BlockSet = SmallPtrSet<const BasicBlock *, 16>;

class Linearizer : IRBuilder<> {
public:
  /// Each collective call must be the first instruction of its block.
  Linearizer(Function &function, Exchange &exchange, Collectives &collectives,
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
  Collectives &collectives;
  const BlockSet &divergent;
  DenseMap<BasicBlock *, CallInst *> collectiveIn;

  LoopInfo loops;
  SmallVector<BasicBlock *> order;
  DenseMap<BasicBlock *, unsigned> numbers;
  Reg2MemScope reg2mem;
  /// The number of the block that the thread is to run next.
  AllocaInst *next;
};
} // namespace

Linearizer::Linearizer(Function &function, Exchange &exchange,
                       Collectives &collectives, const BlockSet &divergent)
    : IRBuilder(function.getContext()), function(function), exchange(exchange),
      collectives(collectives), divergent(divergent),
      loops(DominatorTree(function)), reg2mem(function),
      next(reg2mem.createSlot()) {
  for (CallInst *call : make_first_range(collectives))
    collectiveIn[call->getParent()] = call;

  // Order blocks by how many collectives precede them, so that barriers in the
  // two arms of a branch act as one, as they do on NVIDIA GPUs.
  DenseMap<BasicBlock *, unsigned> phases;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    unsigned phase = 0;
    for (BasicBlock *from : predecessors(block))
      phase = std::max(phase, phases.lookup(from));
    phases[block] = phase + collectiveIn.contains(block);
    numbers[block] = order.size();
    if (!block->isEntryBlock())
      order.push_back(block);
  }
  std::ranges::sort(order, {}, [&](BasicBlock *block) {
    return std::pair(phases[block], numbers[block]);
  });
}

/// Emits one block, or a whole loop without collectives, under its guard.
void Linearizer::addGuarded(ArrayRef<BasicBlock *> blocks, bool isLoop) {
  BasicBlock *first = blocks.front(), *after = createBlock(function);
  Value *isWanted = isNext(first);
  if (CallInst *collective = collectiveIn.lookup(first)) {
    // Hoist the call above the guard, with the reloads of its operands.
    GetInsertBlock()->splice(GetInsertPoint(), first, first->begin(),
                             std::next(collective->getIterator()));
    collectives[collective] = isWanted;
  }
  CreateCondBr(isWanted, first, after);

  for (BasicBlock *block : blocks) {
    redirectEdges(block, after, next,
                  [&](BasicBlock *to) -> std::optional<unsigned> {
                    if (isLoop && is_contained(blocks, to))
                      return std::nullopt;
                    return numbers[to];
                  });
    // `next` keeps this block's number, so no later guard matches.
    if (isa<ReturnInst>(block->getTerminator())) {
      block->getTerminator()->eraseFromParent();
      BranchInst::Create(after, block);
    }
  }
  SetInsertPoint(after);
}

void Linearizer::addLoop(Loop *loop) {
  if (none_of(loop->blocks(),
              [&](BasicBlock *block) { return collectiveIn.contains(block); }))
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

/// Emits the body of `loop`, or of the function if it is null.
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
  redirectEdges(&function.getEntryBlock(), start, next,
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
    if (!uniformity.hasUniformControl(&block))
      divergent.insert(&block);
  return divergent;
}

void vulkan::runInLockstep(Kernel &kernel) {
  Function &function = kernel.function;
  normalizeControlFlow(function);
  Collectives collectives;
  bool usesLanes = false;
  for (CallInst *call : collectAll<CallInst>(function)) {
    StringRef name = getCalleeName(call);
    bool isSubgroupOp = name == primitive::shuffle ||
                        name == primitive::activeLanes ||
                        name == primitive::syncLanes;
    usesLanes |= isSubgroupOp;
    if (name == hook::barrier || (isSubgroupOp && !kernel.hasSubgroups()))
      collectives[call] = ConstantInt::getTrue(call->getContext());
  }

  Exchange exchange(kernel);
  BlockSet divergent =
      collectives.empty() ? BlockSet() : findDivergentBlocks(function);
  if (any_of(make_first_range(collectives), [&](CallInst *call) {
        return divergent.contains(call->getParent());
      })) {
    for (CallInst *call : make_first_range(collectives))
      call->getParent()->splitBasicBlock(call);
    Linearizer(function, exchange, collectives, divergent).run();
  }
  for (auto [call, isActive] : collectives)
    exchange.emulate(call, isActive);
  if (usesLanes && kernel.hasSubgroups())
    numberThreadsByLane(function);
}
