// The fast way to run a kernel: loop fission at barriers. Each region of
// Regions.h is wrapped in a loop over the block's threads, which LLVM then
// vectorises. Divergent values that cross regions spill to per-thread arrays.

#include "Backends/CPU/Regions.h"
#include "Backends/CPU/ThreadCode.h"
#include "IR/Conventions.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

namespace {
/// Allocates arrays of one element per thread in the block's spill area.
class SpillLayout {
public:
  explicit SpillLayout(int64_t maxThreads) : maxThreads(maxThreads) {}

  struct Array {
    uint64_t offset = 0, stride = 0;

    Value *getElement(IRBuilderBase &builder, Value *spill,
                      Value *thread) const {
      return builder.CreateInBoundsGEP(
          ArrayType::get(builder.getInt8Ty(), stride),
          createField(builder, spill, offset), thread);
    }
  };

  Array add(uint64_t elementBytes, Align alignment) {
    uint64_t stride = alignTo(elementBytes, alignment);
    if (auto &same = released[stride];
        !same.empty() && isAligned(alignment, same.back()))
      return {same.pop_back_val(), stride};
    Array array{alignTo(bytes, std::max(alignment, Align(64))), stride};
    bytes = array.offset + array.stride * maxThreads;
    return array;
  }

  void release(Array array) { released[array.stride].push_back(array.offset); }

  uint64_t bytes = 0;

private:
  int64_t maxThreads;
  /// The offsets of the arrays that are free again, by stride.
  DenseMap<uint64_t, SmallVector<uint64_t>> released;
};

class LoopBuilder : IRBuilder<> {
public:
  LoopBuilder(Function &source, const Regions &regions, const Dim3 &knownBlock,
              SpillLayout &layout)
      : IRBuilder(source.getContext()), source(source), regions(regions),
        knownBlock(knownBlock), layout(layout) {}

  Function *run();

private:
  void buildPrologue();
  void buildRegion(const cpu::Region &region);
  void buildLoop(unsigned axis, function_ref<MDNode *()> body);
  MDNode *buildThread(const cpu::Region &region, ValueToValueMapTy &mapping);
  Value *getSpilled(const Slot &slot, Value *thread) {
    return spills.at(slot.variable)
        .getElement(*this, function->getArg(2), thread);
  }
  void mapShared(BasicBlock &block, ValueToValueMapTy &mapping);
  Value *getReplacement(Instruction &instruction);

  Function &source;
  const Regions &regions;
  const Dim3 &knownBlock;
  SpillLayout &layout;

  Function *function = nullptr;
  /// Maps arguments, slots and region entries to their counterparts.
  DenseMap<Value *, Value *> shared;
  std::array<Value *, NumIds> ids{};
  DenseMap<AllocaInst *, SpillLayout::Array> spills;
};
} // namespace

void LoopBuilder::buildPrologue() {
  SetInsertPoint(BasicBlock::Create(Context, "", function));
  for (Instruction &instruction : *regions.entry)
    if (isa<AllocaInst>(instruction))
      shared[&instruction] = Insert(instruction.clone());
  Value *block = function->getArg(0);
  for (auto [argument, value] :
       zip(source.args(), loadArguments(*this, block, source)))
    shared[&argument] = value;
  for (int id = BlockIdX; id < NumIds; ++id)
    ids[id] = loadId(*this, block, Id(id));
  for (int axis = 0; axis < 3 && knownBlock != Dim3{}; ++axis)
    ids[BlockSizeX + axis] = getInt64(knownBlock[axis]);

  for (const auto &[start, region] : regions.byStart)
    shared[start] = BasicBlock::Create(Context, "region", function);
  CreateBr(cast<BasicBlock>(shared[regions.entry->getSingleSuccessor()]));
}

/// Maps the operands of `block` that all regions share.
void LoopBuilder::mapShared(BasicBlock &block, ValueToValueMapTy &mapping) {
  for (Instruction &instruction : block)
    for (Value *operand : instruction.operand_values())
      if (Value *counterpart = shared.lookup(operand))
        mapping[operand] = counterpart;
}

/// The value that replaces a hook call, or null for any other instruction.
Value *LoopBuilder::getReplacement(Instruction &instruction) {
  StringRef name = getCalleeName(&instruction);
  if (name == hook::id)
    return ids[getId(cast<CallInst>(&instruction))];
  if (name == hook::workgroup)
    return function->getArg(1);
  return name == hook::spill ? function->getArg(2) : nullptr;
}

/// Clones `region` as the body of a thread loop. Returns the access group of
/// its memory accesses, or null if iterations may depend on each other.
MDNode *LoopBuilder::buildThread(const cpu::Region &region,
                                 ValueToValueMapTy &mapping) {
  Value *thread = ids[ThreadIdX + 2];
  for (int axis : {1, 0})
    thread =
        CreateAdd(CreateMul(thread, ids[BlockSizeX + axis], "", true, true),
                  ids[ThreadIdX + axis], "", true, true);
  ids[LinearThreadId] = thread;

  SmallVector<BasicBlock *> blocks = {GetInsertBlock()};
  for (const Slot &slot : region.inputs)
    if (!slot.isUniform)
      CreateStore(CreateLoad(slot.variable->getAllocatedType(),
                             getSpilled(slot, thread)),
                  shared[slot.variable]);
  for (BasicBlock *block : region.blocks)
    mapping[block] =
        blocks.emplace_back(CloneBasicBlock(block, mapping, "", function));
  CreateBr(blocks[1]);
  mapping[region.boundary] =
      blocks.emplace_back(BasicBlock::Create(Context, "", function));
  remapInstructionsInBlocks(ArrayRef(blocks).drop_front(), mapping);

  SetInsertPoint(blocks.back());
  for (const Slot &slot : region.outputs)
    if (!slot.isUniform)
      CreateStore(
          CreateLoad(slot.variable->getAllocatedType(), shared[slot.variable]),
          getSpilled(slot, thread));

  MDNode *group = MDNode::getDistinct(Context, {});
  bool areIndependent = true;
  for (BasicBlock *block : blocks) {
    for (Instruction &instruction : make_early_inc_range(*block)) {
      if (Value *replacement = getReplacement(instruction)) {
        replaceWith(&instruction, replacement);
      } else if (instruction.mayReadOrWriteMemory()) {
        instruction.setMetadata(LLVMContext::MD_access_group, group);
        areIndependent &=
            !instruction.hasMetadata(wasAtomicMetadata) &&
            !instruction.isAtomic() && !instruction.isVolatile() &&
            (!isa<CallInst>(instruction) || isa<IntrinsicInst>(instruction));
      }
    }
  }
  return areIndependent ? group : nullptr;
}

/// `body` returns its access group if the loop is parallel, or else null.
void LoopBuilder::buildLoop(unsigned axis, function_ref<MDNode *()> body) {
  Value *size = ids[BlockSizeX + axis];
  BasicBlock *before = GetInsertBlock();
  BasicBlock *header = BasicBlock::Create(Context, "threads", function);
  CreateBr(header);
  SetInsertPoint(header);
  PHINode *id = CreatePHI(getInt64Ty(), 2);
  ids[ThreadIdX + axis] = id;
  MDNode *group = body();

  Value *next = CreateAdd(id, getInt64(1), "", true, true);
  id->addIncoming(getInt64(0), before);
  id->addIncoming(next, GetInsertBlock());
  BasicBlock *after = BasicBlock::Create(Context, "", function);
  BranchInst *latch = CreateCondBr(CreateICmpULT(next, size), header, after);
  SetInsertPoint(after);

  // Unrolling before the vectoriser would lose `parallel_accesses`.
  auto property = [&](StringRef name, auto... values) {
    return MDNode::get(Context, {MDString::get(Context, name), values...});
  };
  SmallVector<MDNode *> properties = {property("llvm.loop.unroll.disable")};
  if (group)
    properties.push_back(property("llvm.loop.parallel_accesses", group));
  // Tail folding takes a third of the code of a loop with two epilogues.
  properties.push_back(property("llvm.loop.vectorize.predicate.enable",
                                ConstantAsMetadata::get(getTrue())));
  latch->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(Context, nullptr, {}, properties));
}

void LoopBuilder::buildRegion(const cpu::Region &region) {
  for (const Slot &slot : region.born)
    if (!slot.isUniform)
      spills[slot.variable] =
          layout.add(*slot.variable->getAllocationSize(source.getDataLayout()),
                     slot.variable->getAlign());
  ValueToValueMapTy mapping;
  for (BasicBlock *block : region.blocks)
    mapShared(*block, mapping);
  SetInsertPoint(cast<BasicBlock>(shared[region.blocks.front()]));

  // Each iteration resets the uniform slots to their values on entry. All
  // iterations compute the same results, so the last one's remain.
  SmallVector<std::pair<Value *, Value *>> uniform;
  for (const Slot &slot : region.inputs)
    if (slot.isUniform)
      uniform.emplace_back(
          CreateLoad(slot.variable->getAllocatedType(), shared[slot.variable]),
          shared[slot.variable]);
  // Leading and trailing axes of size 1 get no loop.
  unsigned inner = knownBlock[0] != 1 ? 0 : knownBlock[1] != 1 ? 1 : 2;
  unsigned outer = knownBlock[2] != 1 ? 2 : knownBlock[1] != 1 ? 1 : inner;
  std::fill_n(&ids[ThreadIdX], 3, getInt64(0));
  std::function<void(unsigned)> nest = [&](unsigned axis) {
    buildLoop(axis, [&]() -> MDNode * {
      if (axis != inner) {
        nest(axis - 1);
        return nullptr;
      }
      for (auto [value, variable] : uniform)
        CreateStore(value, variable);
      return buildThread(region, mapping);
    });
  };
  nest(outer);
  for (const Slot &slot : region.dying)
    if (!slot.isUniform)
      layout.release(spills.at(slot.variable));

  ValueToValueMapTy outside;
  mapShared(*region.boundary, outside);
  for (Instruction &instruction : *region.boundary) {
    Instruction *copy = Insert(instruction.clone());
    outside[&instruction] = copy;
    RemapInstruction(copy, outside,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    copy->setMetadata(LLVMContext::MD_loop, nullptr);
  }
}

Function *LoopBuilder::run() {
  auto *type = FunctionType::get(
      getVoidTy(), {getPtrTy(), getPtrTy(workgroupAddressSpace), getPtrTy()},
      false);
  function = Function::Create(type, GlobalValue::ExternalLinkage, "",
                              source.getParent());
  function->setSubprogram(source.getSubprogram());
  source.setSubprogram(nullptr);
  for (Argument &argument : function->args()) {
    argument.addAttr(Attribute::NoAlias);
    if (argument.getArgNo())
      argument.addAttr(
          Attribute::getWithAlignment(Context, Align(blockAlignment)));
  }
  buildPrologue();
  for (const auto &[start, region] : regions.byStart)
    buildRegion(region);
  return function;
}

/// Gives each thread its own copy of the function's private memory.
static void spillAllocas(Function &function, SpillLayout &layout) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
  for (Instruction &instruction :
       make_early_inc_range(function.getEntryBlock())) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable)
      continue;
    IRBuilder<> builder(variable);
    SpillLayout::Array array =
        layout.add(*variable->getAllocationSize(function.getDataLayout()),
                   variable->getAlign());
    Value *spill = createBase(builder, hook::spill);
    replaceWith(variable, array.getElement(builder, spill,
                                           createId(builder, LinearThreadId)));
  }
}

/// Like mem2reg, which would walk the rest of the function for each slot.
static void promoteSlots(Function &function) {
  for (AllocaInst *slot : collectAll<AllocaInst>(function)) {
    SmallVector<Instruction *> accesses(
        map_range(slot->users(), CastTo<Instruction>));
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater).run(accesses);
    slot->eraseFromParent();
  }
}

BlockFunction cpu::buildThreadLoops(Function &kernel, const Dim3 &knownBlock,
                                    const Target &target, bool isLarge) {
  ValueToValueMapTy mapping;
  Function *copy = CloneFunction(&kernel, mapping);
  scope_exit eraser([&] { copy->eraseFromParent(); });

  SpillLayout layout(knownBlock == Dim3{} ? target.limits.threadsPerBlock
                                          : volume(knownBlock));
  spillAllocas(*copy, layout);
  if (isLarge)
    splitLongRegions(*copy);
  std::optional<Regions> regions = splitIntoRegions(*copy, target.subgroupSize);
  if (!regions)
    return {};
  Function *function = LoopBuilder(*copy, *regions, knownBlock, layout).run();
  if (isLarge)
    promoteSlots(*function);
  function->setName(kernel.getName() + ".block");
  // Otherwise the caller's stack depth decides whether spilled vectors straddle
  // cache lines, which can cost a fifth of the time.
  function->addFnAttr(
      Attribute::getWithStackAlignment(function->getContext(), Align(64)));
  return {function, layout.bytes};
}
