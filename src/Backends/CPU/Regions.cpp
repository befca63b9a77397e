// There is a cut wherever threads meet, and at each uniform branch that decides
// whether they do, so a region has one way out and its loop over the threads
// has nothing to decide. Uniform inner loops are cut too: the loop over the
// threads is then the innermost, and that is the one that vectorises.

#include "Backends/CPU/Regions.h"
#include "Backends/CPU/ThreadCode.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// Past this many instructions, storing a value beats computing it again.
static constexpr unsigned maxRecomputed = 48;

namespace {
class Cutter {
public:
  Cutter(Function &function, int64_t subgroupSize)
      : function(function), subgroupSize(subgroupSize) {}

  std::optional<Regions> run();

private:
  bool findCuts();
  void replaceMeet(CallInst *meet);
  void isolate(Instruction *terminator);
  bool addRegion(BasicBlock *start);
  bool isRecomputable(Value *value, unsigned &budget);
  Value *recompute(Value *value, Instruction *before,
                   DenseMap<Value *, Value *> &copies);
  void recomputeAcrossCuts();
  void createSlots();
  void connectSlots();

  Function &function;
  int64_t subgroupSize;
  SmallPtrSet<BasicBlock *, 16> cuts;
  Regions regions;
  std::optional<Uniformity> uniformity;
  SmallVector<Slot> slots;
};
} // namespace

/// Leaves a cut in the place of `meet`, where all the lanes that exist arrive.
void Cutter::replaceMeet(CallInst *meet) {
  BasicBlock *cut = SplitBlock(meet->getParent(), meet);
  SplitBlock(cut, meet);
  cuts.insert(cut);

  IRBuilder<> builder(meet);
  if (!meet->use_empty()) {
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
    meet->replaceAllUsesWith(
        builder.CreateAnd(existing, meet->getArgOperand(1)));
  }
  meet->eraseFromParent();
}

/// Makes a cut of a terminator, with a new block on each of its edges.
void Cutter::isolate(Instruction *terminator) {
  BasicBlock *cut = SplitBlock(terminator->getParent(), terminator);
  cuts.insert(cut);
  for (BasicBlock *next :
       SetVector<BasicBlock *>(succ_begin(cut), succ_end(cut)))
    SplitBlockPredecessors(next, cut, "");
}

/// Whether the threads gain by going through `loop` in step.
static bool isWorthCutting(const Loop &loop, const Uniformity &uniformity) {
  return uniformity.isRunTogether(loop.getHeader()) &&
         none_of(loop.blocks(), [](BasicBlock *block) {
           return any_of(*block, [](Instruction &instruction) {
             return instruction.isAtomic() ||
                    instruction.hasMetadata(wasAtomicMetadata) ||
                    (isa<CallInst>(instruction) &&
                     instruction.mayHaveSideEffects());
           });
         });
}

bool Cutter::findCuts() {
  Uniformity before(function, isThreadId);
  SmallVector<CallInst *> meets = findCalls(function, hook::meet);
  SmallPtrSet<BasicBlock *, 16> stops;
  for (CallInst *meet : meets) {
    if (getWait(meet) == Wait::Yield ||
        !before.isRunTogether(meet->getParent()))
      return false;
    stops.insert(meet->getParent());
  }
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (isWorthCutting(*loop, before))
      stops.insert(loop->getHeader());

  // A branch that is cut is one more place for earlier branches to lead to.
  SetVector<Instruction *> terminators;
  for (size_t known = -1; known != terminators.size();) {
    known = terminators.size();
    for (BasicBlock &block : function) {
      Instruction *terminator = block.getTerminator();
      if (isa<ReturnInst>(terminator) ||
          (terminator->getNumSuccessors() > 1 &&
           any_of(before.findBlocksUnder(&block),
                  [&](BasicBlock *under) { return stops.contains(under); }))) {
        terminators.insert(terminator);
        if (!isa<ReturnInst>(terminator))
          stops.insert(&block);
      }
    }
  }
  if (!all_of(terminators, [&](Instruction *terminator) {
        return isa<ReturnInst>(terminator) || before.isUniform(terminator);
      }))
    return false;

  for_each(meets, std::bind_front(&Cutter::replaceMeet, this));
  for_each(terminators, std::bind_front(&Cutter::isolate, this));
  return true;
}

bool Cutter::addRegion(BasicBlock *start) {
  Region &region = regions.byStart[start];
  region.blocks.insert(start);
  for (size_t i = 0; i < region.blocks.size(); ++i) {
    for (BasicBlock *next : successors(region.blocks[i])) {
      if (!cuts.contains(next))
        region.blocks.insert(next);
      else if (region.cut && region.cut != next)
        return false;
      else
        region.cut = next;
    }
  }
  return region.cut != nullptr;
}

bool Cutter::isRecomputable(Value *value, unsigned &budget) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || uniformity->isUniform(value))
    return true;
  if (budget == 0)
    return false;
  --budget;
  // Two copies of a `freeze` need not agree.
  return !isa<PHINode, FreezeInst>(instruction) &&
         !instruction->mayReadOrWriteMemory() &&
         (!isa<CallInst>(instruction) || asCallOf(value, hook::id)) &&
         all_of(instruction->operand_values(), [&](Value *operand) {
           return isRecomputable(operand, budget);
         });
}

Value *Cutter::recompute(Value *value, Instruction *before,
                         DenseMap<Value *, Value *> &copies) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || uniformity->isUniform(value))
    return value;
  if (Value *known = copies.lookup(value))
    return known;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands())
    operand = recompute(operand, before, copies);
  copy->insertBefore(before->getIterator());
  return copies[value] = copy;
}

/// An address that is worked out from the thread's id can be seen to be next to
/// its neighbour's. One that is loaded from a slot cannot.
void Cutter::recomputeAcrossCuts() {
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
    unsigned budget = maxRecomputed;
    if (uniformity->isUniform(&instruction) ||
        !isRecomputable(&instruction, budget))
      continue;
    for (Use &use : instruction.uses())
      if (startsOf.lookup(getBlock(use)) !=
          startsOf.lookup(instruction.getParent()))
        uses.push_back(&use);
  }

  // The copies are made from the original code, so they are put to use last.
  DenseMap<BasicBlock *, std::pair<Instruction *, DenseMap<Value *, Value *>>>
      copies;
  SmallVector<Value *> replacements;
  for (Use *use : uses) {
    BasicBlock *block = getBlock(*use);
    auto &[start, known] = copies[block];
    start = start ? start : &*block->getFirstInsertionPt();
    replacements.push_back(recompute(use->get(), start, known));
  }
  for (auto [use, replacement] : zip(uses, replacements))
    use->set(replacement);
}

void Cutter::createSlots() {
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
void Cutter::connectSlots() {
  DenseMap<Value *, unsigned> numbers;
  for (auto [number, slot] : enumerate(slots))
    numbers[slot.variable] = number;
  DenseMap<BasicBlock *, BitVector> liveIn, written;
  for (BasicBlock &block : function) {
    BitVector &read = liveIn[&block], &set = written[&block];
    read.resize(slots.size());
    set.resize(slots.size());
    for (Instruction &instruction : block) {
      auto found = numbers.find(getLoadStorePointerOperand(&instruction));
      if (found != numbers.end() && !set[found->second])
        (isa<LoadInst>(instruction) ? read : set).set(found->second);
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock &block : reverse(function)) {
      for (BasicBlock *next : successors(&block)) {
        BitVector passing = liveIn[next];
        passing.reset(written[&block]);
        changed |= passing.test(liveIn[&block]);
        liveIn[&block] |= passing;
      }
    }
  }

  for (auto &[start, region] : regions.byStart) {
    BitVector changed(slots.size()), touched(slots.size());
    for (BasicBlock *block : region.blocks) {
      changed |= written[block];
      for (Instruction &instruction : *block)
        if (auto found = numbers.find(getLoadStorePointerOperand(&instruction));
            found != numbers.end())
          touched.set(found->second);
    }
    for (unsigned number : (touched &= liveIn[start]).set_bits())
      region.inputs.push_back(slots[number]);
    for (unsigned number : (changed &= liveIn[region.cut]).set_bits())
      region.outputs.push_back(slots[number]);
  }
}

std::optional<Regions> Cutter::run() {
  regions.entry = &function.getEntryBlock();
  BasicBlock *first = SplitBlock(regions.entry, regions.entry->begin());
  if (!findCuts() || !addRegion(first))
    return std::nullopt;
  for (BasicBlock &block : function)
    if (cuts.contains(&block))
      for (BasicBlock *start : successors(&block))
        if (!regions.byStart.contains(start) && !addRegion(start))
          return std::nullopt;

  uniformity.emplace(function, isThreadId);
  recomputeAcrossCuts();
  for (BasicBlock &block : function)
    for (Instruction &instruction : make_early_inc_range(reverse(block)))
      if (isInstructionTriviallyDead(&instruction))
        instruction.eraseFromParent();
  uniformity.emplace(function, isThreadId);
  createSlots();
  connectSlots();
  return std::move(regions);
}

std::optional<Regions> gpurunner::cpu::cutIntoRegions(Function &function,
                                                      int64_t subgroupSize) {
  return Cutter(function, subgroupSize).run();
}
