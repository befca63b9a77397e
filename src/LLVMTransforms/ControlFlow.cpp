// Brings control flow into a form in which it is easy to change.

#include "LLVMTransforms/ControlFlow.h"
#include "Codegen/Codegen.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace gpurunner;

BasicBlock *gpurunner::createBlock(Function &function) {
  return BasicBlock::Create(function.getContext(), "", &function);
}

/// The ways into an outermost cycle that has several, if there is one.
static Blocks findRivalEntries(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  for (Cycle *outermost : cycles.toplevel_cycles())
    for (Cycle *cycle : depth_first(outermost))
      if (!cycle->isReducible())
        return {from_range, cycle->getEntries()};
  return {};
}

void gpurunner::normalizeControlFlow(Function &function) {
  runPasses(function, "lower-switch");
  for (BasicBlock &block : function) {
    ConstantFoldTerminator(&block);
    if (isa<UnreachableInst>(block.getTerminator()))
      ReplaceInstWithInst(block.getTerminator(),
                          ReturnInst::Create(function.getContext()));
  }
  EliminateUnreachableBlocks(function);
  // LLVM 22's fix-irreducible miscompiles some of these.
  for (Blocks entries; !(entries = findRivalEntries(function)).empty();) {
    Demotion demotion(function);
    Blocks sources;
    for (BasicBlock *entry : entries)
      sources.insert_range(predecessors(entry));
    createHub(demotion, sources, entries);
  }
}

Demotion::Demotion(Function &function) : function(function) {
  for (Instruction *instruction :
       to_vector(make_pointer_range(instructions(function)))) {
    BasicBlock *block = instruction->getParent();
    if (!block->isEntryBlock() && any_of(instruction->users(), [&](User *user) {
          return isa<PHINode>(user) ||
                 cast<Instruction>(user)->getParent() != block;
        }))
      slots.push_back(DemoteRegToStack(*instruction));
  }
  SmallVector<PHINode *> phis;
  for (BasicBlock &block : function)
    append_range(phis, make_pointer_range(block.phis()));
  for (PHINode *phi : phis)
    if (AllocaInst *slot = DemotePHIToStack(phi))
      slots.push_back(slot);
}

Demotion::~Demotion() {
  DominatorTree dominators(function);
  PromoteMemToReg(slots, dominators);
}

AllocaInst *Demotion::createSlot() {
  IRBuilder<> builder(&function.getEntryBlock().front());
  return slots.emplace_back(builder.CreateAlloca(builder.getInt32Ty()));
}

void gpurunner::divert(
    BasicBlock *block, BasicBlock *hub, AllocaInst *slot,
    function_ref<std::optional<unsigned>(BasicBlock *)> number) {
  auto *branch = dyn_cast<BranchInst>(block->getTerminator());
  if (!branch)
    return;
  IRBuilder<> builder(branch);
  SmallVector<Value *, 2> numbers;
  for (unsigned i : seq(branch->getNumSuccessors())) {
    if (std::optional<unsigned> found = number(branch->getSuccessor(i))) {
      numbers.push_back(builder.getInt32(*found));
      branch->setSuccessor(i, hub);
    }
  }
  // If the other edge is taken, a later one overwrites the slot.
  if (slot && numbers.size() == 1)
    builder.CreateStore(numbers.front(), slot);
  if (numbers.size() < 2)
    return;
  if (slot)
    builder.CreateStore(
        builder.CreateSelect(branch->getCondition(), numbers[0], numbers[1]),
        slot);
  ReplaceInstWithInst(branch, BranchInst::Create(hub));
}

BasicBlock *gpurunner::createHub(Demotion &demotion, const Blocks &inside,
                                 const Blocks &targets) {
  Function &function = *inside.front()->getParent();
  BasicBlock *hub = createBlock(function);
  AllocaInst *slot = targets.size() > 1 ? demotion.createSlot() : nullptr;
  for (BasicBlock *block : inside)
    divert(block, hub, slot, [&](BasicBlock *to) -> std::optional<unsigned> {
      if (!targets.contains(to))
        return std::nullopt;
      return find(targets, to) - targets.begin();
    });

  IRBuilder<> builder(hub);
  if (targets.empty())
    builder.CreateRetVoid();
  else if (!slot)
    builder.CreateBr(targets.front());
  for (size_t i = 0; i + 1 < targets.size(); ++i) {
    BasicBlock *rest =
        i + 2 < targets.size() ? createBlock(function) : targets.back();
    Value *wanted = builder.CreateLoad(builder.getInt32Ty(), slot);
    builder.CreateCondBr(builder.CreateICmpEQ(wanted, builder.getInt32(i)),
                         targets[i], rest);
    builder.SetInsertPoint(rest);
  }
  return hub;
}
