// CFG normalization, scoped reg2mem, and dispatch blocks.

#include "LLVMTransforms/ControlFlow.h"
#include "Codegen/Codegen.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace gpurunner;

BasicBlock *gpurunner::createBlock(Function &function) {
  return BasicBlock::Create(function.getContext(), "", &function);
}

/// The entries of an outermost irreducible cycle. Empty if there is none.
static Blocks findIrreducibleEntries(Function &function) {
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
    if (isa<UnreachableInst>(block.getTerminator()) &&
        function.getReturnType()->isVoidTy())
      ReplaceInstWithInst(block.getTerminator(),
                          ReturnInst::Create(function.getContext()));
  }
  EliminateUnreachableBlocks(function);
  // Not fix-irreducible: see tests/upstream/fix-irreducible-drops-phi-entry.ll.
  for (Blocks entries; !(entries = findIrreducibleEntries(function)).empty();) {
    Reg2MemScope reg2mem(function);
    Blocks sources;
    for (BasicBlock *entry : entries)
      sources.insert_range(predecessors(entry));
    createDispatchBlock(reg2mem, sources, entries);
  }
}

Reg2MemScope::Reg2MemScope(Function &function) : function(function) {
  for (Instruction *instruction : collectAll(function)) {
    BasicBlock *block = instruction->getParent();
    if (!block->isEntryBlock() && any_of(instruction->users(), [&](User *user) {
          return isa<PHINode>(user) ||
                 cast<Instruction>(user)->getParent() != block;
        }))
      slots.push_back(DemoteRegToStack(*instruction));
  }
  for (PHINode *phi : collectAll<PHINode>(function))
    if (AllocaInst *slot = DemotePHIToStack(phi))
      slots.push_back(slot);
}

Reg2MemScope::~Reg2MemScope() {
  DominatorTree dominators(function);
  PromoteMemToReg(slots, dominators);
}

AllocaInst *Reg2MemScope::createSlot() {
  IRBuilder<> builder(&function.getEntryBlock().front());
  return slots.emplace_back(builder.CreateAlloca(builder.getInt32Ty()));
}

void gpurunner::redirectEdges(
    BasicBlock *block, BasicBlock *dispatch, AllocaInst *slot,
    function_ref<std::optional<unsigned>(BasicBlock *)> number) {
  auto *branch = dyn_cast<BranchInst>(block->getTerminator());
  if (!branch)
    return;
  IRBuilder<> builder(branch);
  SmallVector<Value *, 2> numbers;
  for (unsigned i : seq(branch->getNumSuccessors())) {
    if (std::optional<unsigned> found = number(branch->getSuccessor(i))) {
      numbers.push_back(builder.getInt32(*found));
      branch->setSuccessor(i, dispatch);
    }
  }
  // The store can be unconditional: the next redirected edge overwrites it.
  if (slot && numbers.size() == 1)
    builder.CreateStore(numbers.front(), slot);
  if (numbers.size() < 2)
    return;
  if (slot)
    builder.CreateStore(
        builder.CreateSelect(branch->getCondition(), numbers[0], numbers[1]),
        slot);
  ReplaceInstWithInst(branch, BranchInst::Create(dispatch));
}

BasicBlock *gpurunner::createDispatchBlock(Reg2MemScope &reg2mem,
                                           const Blocks &inside,
                                           const Blocks &targets) {
  Function &function = *inside.front()->getParent();
  BasicBlock *dispatch = createBlock(function);
  AllocaInst *slot = targets.size() > 1 ? reg2mem.createSlot() : nullptr;
  for (BasicBlock *block : inside)
    redirectEdges(block, dispatch, slot,
                  [&](BasicBlock *to) -> std::optional<unsigned> {
                    if (!targets.contains(to))
                      return std::nullopt;
                    return find(targets, to) - targets.begin();
                  });

  IRBuilder<> builder(dispatch);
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
  return dispatch;
}
