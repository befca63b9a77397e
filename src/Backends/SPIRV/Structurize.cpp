// CFG structurization into SPIR-V's selection and loop constructs, from the
// outside in. A construct with several exit targets gets a dispatch block as
// its merge block. No block is duplicated, so convergent ops stay convergent.

#include "Backends/SPIRV/Kernel.h"
#include "LLVMTransforms/ControlFlow.h"

#include "llvm/Analysis/CFG.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
/// A single-entry region of the CFG.
struct Region {
  /// Where it ends, unless that is at a return.
  BasicBlock *end = nullptr;
  /// The merge block of the loop around it, to which any block may break.
  BasicBlock *exit = nullptr;
};

class Structurizer {
public:
  explicit Structurizer(Kernel &kernel)
      : kernel(kernel), function(kernel.function), reg2mem(function) {}

  void run();

private:
  void visit(BasicBlock *block, Region region);
  /// These return the merge block.
  BasicBlock *visitLoop(BasicBlock *header);
  BasicBlock *visitSelection(BasicBlock *header, Region region);

  Blocks findArm(BasicBlock *first, Region region);

  Kernel &kernel;
  Function &function;
  Reg2MemScope reg2mem;
  /// For the headers of the loops that are yet to be visited.
  DenseMap<const BasicBlock *, unsigned> numBackEdges;
  Blocks visited;
};
} // namespace

/// The successors of `blocks` outside that set, except `ignored`.
static Blocks findTargets(const Blocks &blocks, BasicBlock *ignored) {
  Blocks targets;
  for (BasicBlock *block : blocks)
    for (BasicBlock *target : successors(block))
      if (target != ignored && !blocks.contains(target))
        targets.insert(target);
  return targets;
}

/// The blocks dominated by the edge to `first`, within `region`.
Blocks Structurizer::findArm(BasicBlock *first, Region region) {
  Blocks arm;
  DenseMap<BasicBlock *, unsigned> numArrivals;
  auto arrive = [&](BasicBlock *block) {
    if (block != region.end && block != region.exit &&
        ++numArrivals[block] + numBackEdges.lookup(block) == pred_size(block))
      arm.insert(block);
  };
  arrive(first);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < arm.size(); ++i)
    for_each(successors(arm[i]), arrive);
  return arm;
}

BasicBlock *Structurizer::visitLoop(BasicBlock *header) {
  numBackEdges.erase(header);
  BasicBlock *first = header->splitBasicBlock(header->begin());
  BasicBlock *latch = createBlock(function);
  for (BasicBlock *from : to_vector(predecessors(header)))
    if (!visited.contains(from))
      from->getTerminator()->replaceSuccessorWith(header, latch);
  BranchInst::Create(header, latch);

  Blocks loop;
  loop.insert(header);
  loop.insert(latch);
  for (size_t i = 1; i < loop.size(); ++i)
    loop.insert_range(predecessors(loop[i]));
  BasicBlock *merge =
      createDispatchBlock(reg2mem, loop, findTargets(loop, nullptr));
  kernel.constructs[header] = {merge, latch};
  // Lavapipe 22 clobbers a loop's live-out values in threads that have left it,
  // unless they pass through a phi. A second, never-taken exit forces one.
  if (kernel.mayBeLavapipe()) {
    IRBuilder<> builder(createBlock(function));
    Value *block = readId(builder, hook::blockId, 0);
    builder.CreateCondBr(
        builder.CreateICmpULT(block, readId(builder, hook::gridSize, 0)), first,
        merge);
    first = builder.GetInsertBlock();
    header->getTerminator()->setSuccessor(0, first);
  }
  visit(first, {latch, merge});
  visited.insert(latch);
  return merge;
}

BasicBlock *Structurizer::visitSelection(BasicBlock *header, Region region) {
  auto *branch = cast<BranchInst>(header->getTerminator());
  Blocks smaller = findArm(branch->getSuccessor(0), region);
  Blocks larger = findArm(branch->getSuccessor(1), region);
  if (smaller.size() > larger.size())
    std::swap(smaller, larger);
  // After an early return, the other arm can follow the selection unnested.
  auto returns = [&](const Blocks &arm) {
    return !arm.empty() && findTargets(arm, region.exit).empty();
  };
  if (returns(smaller))
    larger.clear();

  Blocks inside;
  inside.insert(header);
  inside.insert_range(smaller);
  inside.insert_range(larger);
  BasicBlock *merge =
      createDispatchBlock(reg2mem, inside, findTargets(inside, region.exit));
  if (header->getSingleSuccessor())
    return merge;
  kernel.constructs[header] = {merge};
  for (BasicBlock *first : to_vector(successors(header)))
    visit(first, {merge, region.exit});
  return merge;
}

void Structurizer::visit(BasicBlock *block, Region region) {
  while (block && block != region.end) {
    visited.insert(block);
    if (numBackEdges.contains(block)) {
      block = visitLoop(block);
      continue;
    }
    SmallVector<BasicBlock *, 2> next(successors(block));
    erase(next, region.exit);
    if (next.size() == 2)
      block = visitSelection(block, region);
    else
      block = next.empty() ? nullptr : next.front();
  }
}

void Structurizer::run() {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  for (auto [latch, header] : backEdges)
    ++numBackEdges[header];
  visit(&function.getEntryBlock(), {});
  for (auto [before, block] : zip(visited, drop_begin(visited)))
    block->moveAfter(before);
}

/// Lavapipe 22 pads a subgroup with lanes whose loads return zero, and keeps
/// loops running for them unless a branch has masked them off.
static void exitPaddingLanes(Function &function) {
  BasicBlock *first = &function.getEntryBlock(), *end = createBlock(function);
  ReturnInst::Create(function.getContext(), end);
  IRBuilder<> builder(
      BasicBlock::Create(function.getContext(), "", &function, first));
  Value *isRunning = createCall(builder, hook::isRunning, builder.getInt1Ty());
  builder.CreateCondBr(isRunning, first, end);
}

void vulkan::structurize(Kernel &kernel) {
  normalizeControlFlow(kernel.function);
  if (kernel.mayBeLavapipe() && kernel.target.subgroupOps.contains("ballot"))
    exitPaddingLanes(kernel.function);
  Structurizer(kernel).run();
}
