// Region formation for loop fission at barriers, as in MCUDA and pocl. A
// boundary goes at each sync point and at each uniform branch that controls
// one, so every region has a single exit. Uniform loops are split too, which
// interchanges them with the thread loop so that it can be vectorised.

#include "Backends/CPU/Regions.h"
#include "Backends/CPU/ThreadCode.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SparseBitVector.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// The most instructions to rematerialize for a value, instead of spilling it.
static constexpr unsigned maxRematerialized = 48;

namespace {
class RegionBuilder {
public:
  RegionBuilder(Function &function, int64_t subgroupSize)
      : function(function), subgroupSize(subgroupSize) {}

  std::optional<Regions> run();

private:
  bool placeBoundaries();
  void replaceSyncPoint(CallInst *syncPoint);
  void isolate(Instruction *terminator);
  bool addRegion(BasicBlock *start);
  bool isRematerializable(Value *value, unsigned &budget);
  Value *rematerialize(Value *value, Instruction *before,
                       DenseMap<Value *, Value *> &copies);
  void rematerializeAcrossRegions();
  void createSlots();
  void connectSlots();

  Function &function;
  int64_t subgroupSize;
  SmallPtrSet<BasicBlock *, 16> boundaries;
  Regions regions;
  std::optional<Uniformity> uniformity;
  SmallVector<Slot> slots;
};
} // namespace

/// Replaces a sync point with a boundary. All lanes reach it, so its result is
/// its mask, restricted to the lanes that exist.
void RegionBuilder::replaceSyncPoint(CallInst *syncPoint) {
  BasicBlock *boundary = SplitBlock(syncPoint->getParent(), syncPoint);
  SplitBlock(boundary, syncPoint);
  boundaries.insert(boundary);

  IRBuilder<> builder(syncPoint);
  if (!syncPoint->use_empty()) {
    Value *threads = builder.getInt64(1);
    for (int axis = 0; axis < 3; ++axis)
      threads =
          builder.CreateMul(threads, createId(builder, Id(BlockSizeX + axis)));
    Value *first =
        builder.CreateAnd(createId(builder, LinearThreadId), -subgroupSize);
    Value *count = builder.CreateBinaryIntrinsic(
        Intrinsic::umin, builder.CreateSub(threads, first),
        builder.getInt64(subgroupSize));
    Value *existing = builder.CreateLShr(
        builder.getInt64(-1), builder.CreateSub(builder.getInt64(64), count));
    syncPoint->replaceAllUsesWith(
        builder.CreateAnd(existing, syncPoint->getArgOperand(1)));
  }
  syncPoint->eraseFromParent();
}

/// Moves `terminator` into a boundary block, and splits its outgoing edges.
void RegionBuilder::isolate(Instruction *terminator) {
  BasicBlock *boundary = SplitBlock(terminator->getParent(), terminator);
  boundaries.insert(boundary);
  for (BasicBlock *next :
       SetVector<BasicBlock *>(succ_begin(boundary), succ_end(boundary)))
    SplitBlockPredecessors(next, boundary, "");
}

/// Whether `loop` should be interchanged with the thread loop.
static bool shouldInterchange(const Loop &loop, const Uniformity &uniformity) {
  return uniformity.hasUniformControl(loop.getHeader()) &&
         none_of(loop.blocks(), [](BasicBlock *block) {
           return any_of(*block, [](Instruction &instruction) {
             return instruction.isAtomic() ||
                    instruction.hasMetadata(wasAtomicMetadata) ||
                    (isa<CallInst>(instruction) &&
                     instruction.mayHaveSideEffects());
           });
         });
}

bool RegionBuilder::placeBoundaries() {
  Uniformity before(function, isThreadId);
  SmallVector<CallInst *> syncPoints = findCalls(function, hook::syncPoint);
  SmallPtrSet<BasicBlock *, 16> stops;
  for (CallInst *syncPoint : syncPoints) {
    if (getWait(syncPoint) == Wait::Yield ||
        getWait(syncPoint) == Wait::Blocked ||
        !before.hasUniformControl(syncPoint->getParent()))
      return false;
    stops.insert(syncPoint->getParent());
  }
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (shouldInterchange(*loop, before))
      stops.insert(loop->getHeader());

  // A branch that controls a boundary is one too.
  ReverseIDFCalculator frontier(before.postDominators);
  frontier.setDefiningBlocks(stops);
  SmallVector<BasicBlock *> controlling;
  frontier.calculate(controlling);
  SmallPtrSet<BasicBlock *, 16> branches(from_range, controlling);
  SmallVector<Instruction *> terminators;
  for (BasicBlock &block : function)
    if (branches.contains(&block) || isa<ReturnInst>(block.getTerminator()))
      terminators.push_back(block.getTerminator());
  if (!all_of(terminators, [&](Instruction *terminator) {
        return isa<ReturnInst>(terminator) || before.isUniform(terminator);
      }))
    return false;

  // In reverse, so that each instruction moves once.
  for_each(reverse(syncPoints),
           std::bind_front(&RegionBuilder::replaceSyncPoint, this));
  for_each(terminators, std::bind_front(&RegionBuilder::isolate, this));
  return true;
}

bool RegionBuilder::addRegion(BasicBlock *start) {
  Region &region = regions.byStart[start];
  region.blocks.insert(start);
  for (size_t i = 0; i < region.blocks.size(); ++i) {
    for (BasicBlock *next : successors(region.blocks[i])) {
      if (!boundaries.contains(next))
        region.blocks.insert(next);
      else if (region.boundary && region.boundary != next)
        return false;
      else
        region.boundary = next;
    }
  }
  return region.boundary != nullptr;
}

bool RegionBuilder::isRematerializable(Value *value, unsigned &budget) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || uniformity->isUniform(value))
    return true;
  if (budget == 0)
    return false;
  --budget;
  // Two copies of a `freeze` need not agree.
  return !isa<PHINode, FreezeInst>(instruction) &&
         !instruction->mayReadOrWriteMemory() &&
         (!isa<CallInst>(instruction) || getCalleeName(value) == hook::id) &&
         all_of(instruction->operand_values(), [&](Value *operand) {
           return isRematerializable(operand, budget);
         });
}

Value *RegionBuilder::rematerialize(Value *value, Instruction *before,
                                    DenseMap<Value *, Value *> &copies) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || uniformity->isUniform(value))
    return value;
  if (Value *known = copies.lookup(value))
    return known;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands())
    operand = rematerialize(operand, before, copies);
  copy->insertBefore(before->getIterator());
  return copies[value] = copy;
}

/// Rematerializes divergent values in the regions that use them. The vectoriser
/// can see that addresses computed from the thread id are consecutive, but not
/// addresses reloaded from a spill slot.
void RegionBuilder::rematerializeAcrossRegions() {
  DenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>> startsOf;
  for (auto &[start, region] : regions.byStart)
    for (BasicBlock *block : region.blocks)
      startsOf[block].push_back(start);
  auto getBlock = [](Use &use) {
    auto *phi = dyn_cast<PHINode>(use.getUser());
    return phi ? phi->getIncomingBlock(use)
               : cast<Instruction>(use.getUser())->getParent();
  };

  SmallVector<Use *> uses;
  for (Instruction &instruction : instructions(function)) {
    unsigned budget = maxRematerialized;
    if (uniformity->isUniform(&instruction) ||
        !isRematerializable(&instruction, budget))
      continue;
    for (Use &use : instruction.uses())
      if (startsOf.lookup(getBlock(use)) !=
          startsOf.lookup(instruction.getParent()))
        uses.push_back(&use);
  }

  // Replace the uses last, so that every clone is made from the original code.
  DenseMap<BasicBlock *, std::pair<Instruction *, DenseMap<Value *, Value *>>>
      copies;
  SmallVector<Value *> replacements;
  for (Use *use : uses) {
    BasicBlock *block = getBlock(*use);
    auto &[start, known] = copies[block];
    start = start ? start : &*block->getFirstInsertionPt();
    replacements.push_back(rematerialize(use->get(), start, known));
  }
  for (auto [use, replacement] : zip(uses, replacements))
    use->set(replacement);
}

void RegionBuilder::createSlots() {
  SmallVector<std::pair<Instruction *, bool>> escaping, phis;
  for (Instruction &instruction : instructions(function)) {
    std::pair entry(&instruction, uniformity->isUniform(&instruction));
    if (any_of(instruction.users(), [&](User *user) {
          return isa<PHINode>(user) || cast<Instruction>(user)->getParent() !=
                                           instruction.getParent();
        }))
      escaping.push_back(entry);
    if (isa<PHINode>(instruction))
      phis.push_back(entry);
  }
  BasicBlock::iterator place = regions.entry->getTerminator()->getIterator();
  for (auto [instruction, isUniform] : escaping)
    slots.push_back({DemoteRegToStack(*instruction, false, place), isUniform});
  for (auto [phi, isUniform] : phis)
    if (AllocaInst *variable = DemotePHIToStack(cast<PHINode>(phi), place))
      slots.push_back({variable, isUniform});
}

/// Finds each region's inputs and outputs from the slots' liveness.
void RegionBuilder::connectSlots() {
  DenseMap<Value *, unsigned> numbers;
  for (auto [number, slot] : enumerate(slots))
    numbers[slot.variable] = number;
  using Slots = SparseBitVector<>;
  DenseMap<BasicBlock *, Slots> liveIn, written, accessed;
  for (BasicBlock &block : function) {
    Slots &read = liveIn[&block], &set = written[&block];
    for (Instruction &instruction : block) {
      auto found = numbers.find(getLoadStorePointerOperand(&instruction));
      if (found != numbers.end() && !set.test(found->second))
        (isa<LoadInst>(instruction) ? read : set).set(found->second);
    }
    accessed[&block] = read | set;
  }
  SmallVector<BasicBlock *> order(post_order(&function));
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock *block : order)
      for (BasicBlock *next : successors(block))
        changed |= liveIn[block] |= liveIn[next] - written[block];
  }

  auto select = [&](const Slots &numbers) {
    SmallVector<Slot> selected;
    for (unsigned number : numbers)
      selected.push_back(slots[number]);
    return selected;
  };
  // The slots that are live into or out of `region` and not yet in `seen`.
  auto selectUnseen = [&](const Region &region, Slots &seen) {
    Slots unseen =
        (liveIn[region.blocks.front()] | liveIn[region.boundary]) - seen;
    seen |= unseen;
    return select(unseen);
  };
  Slots earlier, later;
  for (auto &[start, region] : regions.byStart) {
    Slots changed, touched;
    for (BasicBlock *block : region.blocks) {
      changed |= written[block];
      touched |= accessed[block];
    }
    region.inputs = select(touched & liveIn[start]);
    region.overwritten = select(changed & liveIn[start]);
    region.outputs = select(changed & liveIn[region.boundary]);
    region.born = selectUnseen(region, earlier);
  }
  for (auto &[start, region] : reverse(regions.byStart))
    region.dying = selectUnseen(region, later);
}

std::optional<Regions> RegionBuilder::run() {
  regions.entry = &function.getEntryBlock();
  BasicBlock *first = SplitBlock(regions.entry, regions.entry->begin());
  if (!placeBoundaries() || !addRegion(first))
    return std::nullopt;
  for (BasicBlock &block : function)
    if (boundaries.contains(&block))
      for (BasicBlock *start : successors(&block))
        if (!regions.byStart.contains(start) && !addRegion(start))
          return std::nullopt;

  uniformity.emplace(function, isThreadId);
  rematerializeAcrossRegions();
  for (BasicBlock &block : function)
    for (Instruction &instruction : make_early_inc_range(reverse(block)))
      if (isInstructionTriviallyDead(&instruction))
        instruction.eraseFromParent();
  uniformity.emplace(function, isThreadId);
  createSlots();
  connectSlots();
  return std::move(regions);
}

std::optional<Regions> gpurunner::cpu::splitIntoRegions(Function &function,
                                                        int64_t subgroupSize) {
  return RegionBuilder(function, subgroupSize).run();
}
