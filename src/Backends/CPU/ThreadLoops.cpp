// The fast way to run a kernel: loop fission at barriers. Each region of
// Regions.h is wrapped in a loop over the block's threads, which LLVM then
// vectorises. Divergent values that cross regions spill to per-thread arrays.

#include "Backends/CPU/Regions.h"
#include "Backends/CPU/SpillLayout.h"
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

/// A vectorised nest of loops with unknown bounds takes ten times as long to
/// compile as one scalar loop. So in a large kernel with more than
/// `manyRegions` regions, those of at most `maxFlatSize` instructions get the
/// latter.
static constexpr size_t manyRegions = 48, maxFlatSize = 96;

namespace {
class LoopBuilder : IRBuilder<> {
public:
  LoopBuilder(Function &source, const Regions &regions, const Dim3 &knownBlock,
              SpillLayout &layout)
      : IRBuilder(source.getContext()), source(source), regions(regions),
        knownBlock(knownBlock), layout(layout) {}

  Function *run(bool isLarge);

private:
  /// Returns its access group if a loop around it is parallel, or else null.
  using Body = function_ref<MDNode *()>;

  void buildPrologue();
  void buildIdTables();
  void buildRegion(const cpu::Region &region);
  void buildLoop(unsigned counted, Value *size, Body body);
  void buildNest(Body body);
  void buildFlatLoop(Body body);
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
  /// For flat loops, the number of threads, and each one's id along each axis.
  Value *threads = nullptr;
  std::optional<std::array<SpillLayout::Array, 3>> idTables;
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
}

void LoopBuilder::buildIdTables() {
  threads = CreateMul(CreateMul(ids[BlockSizeX], ids[BlockSizeX + 1]),
                      ids[BlockSizeX + 2]);
  buildLoop(LinearThreadId, threads, [&] {
    Value *thread = ids[LinearThreadId], *rest = thread;
    for (auto [axis, table] : enumerate(idTables.emplace())) {
      table = layout.add(sizeof(int64_t), Align::Of<int64_t>());
      CreateStore(CreateURem(rest, ids[BlockSizeX + axis]),
                  table.getElement(*this, function->getArg(2), thread));
      rest = CreateUDiv(rest, ids[BlockSizeX + axis]);
    }
    return nullptr;
  });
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
  Value *thread = ids[LinearThreadId];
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

/// Counts the Id `counted` up to `size`. A loop over LinearThreadId is scalar.
void LoopBuilder::buildLoop(unsigned counted, Value *size, Body body) {
  BasicBlock *before = GetInsertBlock();
  BasicBlock *header = BasicBlock::Create(Context, "threads", function);
  CreateBr(header);
  SetInsertPoint(header);
  PHINode *id = CreatePHI(getInt64Ty(), 2);
  ids[counted] = id;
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
  if (counted == LinearThreadId)
    properties.push_back(property("llvm.loop.isvectorized",
                                  ConstantAsMetadata::get(getInt32(1))));
  latch->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(Context, nullptr, {}, properties));
}

void LoopBuilder::buildNest(Body body) {
  // Leading and trailing axes of size 1 get no loop.
  unsigned inner = knownBlock[0] != 1 ? 0 : knownBlock[1] != 1 ? 1 : 2;
  unsigned outer = knownBlock[2] != 1 ? 2 : knownBlock[1] != 1 ? 1 : inner;
  std::fill_n(&ids[ThreadIdX], 3, getInt64(0));
  std::function<void(unsigned)> nest = [&](unsigned axis) {
    buildLoop(ThreadIdX + axis, ids[BlockSizeX + axis], [&]() -> MDNode * {
      if (axis != inner) {
        nest(axis - 1);
        return nullptr;
      }
      Value *&thread = ids[LinearThreadId] = ids[ThreadIdX + 2];
      for (int lower : {1, 0})
        thread = CreateAdd(
            CreateMul(thread, ids[BlockSizeX + lower], "", true, true),
            ids[ThreadIdX + lower], "", true, true);
      return body();
    });
  };
  nest(outer);
}

void LoopBuilder::buildFlatLoop(Body body) {
  buildLoop(LinearThreadId, threads, [&] {
    for (auto [axis, table] : enumerate(*idTables))
      ids[ThreadIdX + axis] =
          CreateLoad(getInt64Ty(), table.getElement(*this, function->getArg(2),
                                                    ids[LinearThreadId]));
    return body();
  });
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
  for (const Slot &slot : region.overwritten)
    if (slot.isUniform)
      uniform.emplace_back(
          CreateLoad(slot.variable->getAllocatedType(), shared[slot.variable]),
          shared[slot.variable]);
  auto body = [&] {
    for (auto [value, variable] : uniform)
      CreateStore(value, variable);
    return buildThread(region, mapping);
  };
  size_t size = 0;
  for (BasicBlock *block : region.blocks)
    size += block->size();
  if (idTables && size <= maxFlatSize)
    buildFlatLoop(body);
  else
    buildNest(body);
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

Function *LoopBuilder::run(bool isLarge) {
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
  if (isLarge && knownBlock == Dim3{} && regions.byStart.size() > manyRegions)
    buildIdTables();
  CreateBr(cast<BasicBlock>(shared[regions.entry->getSingleSuccessor()]));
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
  Function *function =
      LoopBuilder(*copy, *regions, knownBlock, layout).run(isLarge);
  if (isLarge)
    promoteSlots(*function);
  function->setName(kernel.getName() + ".block");
  // Otherwise the caller's stack depth decides whether spilled vectors straddle
  // cache lines, which can cost a fifth of the time.
  function->addFnAttr(
      Attribute::getWithStackAlignment(function->getContext(), Align(64)));
  return {function, layout.bytes};
}
