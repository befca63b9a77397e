// A kernel with a thread for each element has too few bytes in flight to cover
// the latency of memory, and no loop to unroll. But blocks start in order, so
// the grid is that loop: each thread prefetches into L2 for the block that is
// two waves behind its own.
//
// The address is the load's backward slice, cloned for that block's id. So are
// the branch conditions that lead to the load, which is why only addresses that
// the launch loads anyway are prefetched.

#include "Backends/NVPTX/Prefetch.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/LoadLoops.h"
#include "LLVMTransforms/LoopAnalyses.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace gpurunner;

static constexpr int64_t threadsAhead = 2 * hopperThreads;
/// A grid of fewer such distances is over too soon, and likely in the cache.
static constexpr int64_t minDistances = 4;
/// Threads that move this much keep the memory busy by themselves.
static constexpr uint64_t enoughBytes = 16;
static constexpr size_t maxSliceSize = 64;

static Intrinsic::ID getIntrinsic(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// Such as the id of the cluster, which a later block has another of.
static bool readsOtherRegister(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->arg_empty())
    return false;
  StringRef name = getCalleeName(call);
  return !name.consume_front("llvm.nvvm.read.ptx.sreg.") ||
         !is_contained({"tid", "ntid", "ctaid", "nctaid", "laneid"},
                       name.split('.').first);
}

namespace {
/// The block `step` further along `axis`, which has `size` blocks.
struct LaterBlock {
  Intrinsic::ID axis;
  int64_t step, size;
};

/// Computes values as the same thread of a later block would.
class SliceCloner {
public:
  explicit SliceCloner(const LaterBlock &later) : later(later) {}

  /// Whether `value` is computed from ids and arguments alone. If so, its slice
  /// is kept for cloneAll().
  bool add(Value *value);
  bool dependsOnBlock(Value *value) const { return varying.contains(value); }
  /// Returns whether the later block exists.
  Value *cloneAll(IRBuilderBase &builder);
  Value *lookup(Value *value) const { return clones.lookup_or(value, value); }

private:
  const LaterBlock later;
  SmallPtrSet<Value *, 16> seen;
  /// Definitions come before their uses.
  SetVector<Value *> varying;
  DenseMap<Value *, Value *> clones;
};

class Prefetcher {
public:
  Prefetcher(Function &kernel, const LaterBlock &later)
      : kernel(kernel), later(later), analyses(kernel), postDominators(kernel) {
  }

  void run();

private:
  /// A branch's condition, and the value that it must have.
  using Condition = std::pair<Value *, bool>;

  bool isShortLived() const;
  bool isCoalesced(LoadInst &load);
  std::optional<SmallVector<Condition>> findConditions(BasicBlock *block) const;
  void prefetch(LoadInst &load);

  Function &kernel;
  const LaterBlock later;
  LoopAnalyses analyses;
  PostDominatorTree postDominators;
};
} // namespace

bool SliceCloner::add(Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !seen.insert(value).second)
    return true;
  if (seen.size() > maxSliceSize || isa<PHINode>(instruction) ||
      readsOtherRegister(*instruction) || instruction->mayReadOrWriteMemory() ||
      !all_of(instruction->operands(), [&](Value *one) { return add(one); }))
    return false;
  if (getIntrinsic(value) != later.axis &&
      none_of(instruction->operands(),
              [&](Value *one) { return dependsOnBlock(one); }))
    return true;
  varying.insert(value);
  // A divisor that this block has divided by is not zero.
  bool isSafeDivision = is_contained({Instruction::UDiv, Instruction::URem},
                                     instruction->getOpcode()) &&
                        !dependsOnBlock(instruction->getOperand(1));
  return isSafeDivision ||
         isSafeToSpeculativelyExecuteWithVariableReplaced(instruction);
}

Value *SliceCloner::cloneAll(IRBuilderBase &builder) {
  Value *own = builder.CreateIntrinsic(later.axis, {});
  Value *id = builder.CreateNUWAdd(own, builder.getInt32(later.step));
  for (Value *value : varying) {
    if (getIntrinsic(value) == later.axis) {
      clones[value] = id;
      continue;
    }
    Instruction *clone = builder.Insert(cast<Instruction>(value)->clone());
    clone->dropUBImplyingAttrsAndMetadata();
    for (Use &operand : clone->operands())
      operand.set(lookup(operand));
    clones[value] = clone;
  }
  return builder.CreateICmpULT(id, builder.getInt32(later.size));
}

static bool isBuffer(const Value *address) {
  return isa<Argument>(getUnderlyingObject(address));
}

static bool mayNotReturn(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call && call->isInlineAsm())
    return cast<InlineAsm>(call->getCalledOperand())->hasSideEffects();
  return call && !isa<IntrinsicInst>(call) && !call->willReturn();
}

/// Whether a thread runs straight through, and stores little.
bool Prefetcher::isShortLived() const {
  uint64_t stored = 0;
  for (Instruction &instruction : instructions(kernel)) {
    if (instruction.isVolatile() || isa<UnreachableInst>(instruction) ||
        mayNotReturn(instruction))
      return false;
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && isBuffer(store->getPointerOperand()))
      stored += kernel.getDataLayout().getTypeStoreSize(store->getAccessType());
  }
  return analyses.loops.empty() && stored < enoughBytes;
}

/// Whether neighbouring threads load neighbouring elements.
bool Prefetcher::isCoalesced(LoadInst &load) {
  ScalarEvolution &evolution = analyses.evolution;
  auto getAddress = [&](uint64_t thread) {
    ValueToSCEVMapTy ids;
    for (Instruction &instruction : instructions(kernel))
      if (getIntrinsic(&instruction) == Intrinsic::nvvm_read_ptx_sreg_tid_x)
        ids[&instruction] =
            evolution.getConstant(instruction.getType(), thread);
    return SCEVParameterRewriter::rewrite(
        evolution.getSCEV(load.getPointerOperand()), evolution, ids);
  };
  return evolution.getMinusSCEV(getAddress(1), getAddress(0)) ==
         evolution.getElementSize(&load);
}

/// Conditions under which a thread certainly reaches `block`, innermost first.
std::optional<SmallVector<Prefetcher::Condition>>
Prefetcher::findConditions(BasicBlock *block) const {
  SmallVector<Condition> conditions;
  while (!block->isEntryBlock()) {
    BasicBlock *above = analyses.dominators[block]->getIDom()->getBlock();
    if (!postDominators.dominates(block, above)) {
      auto *branch = dyn_cast<BranchInst>(above->getTerminator());
      if (!branch || block->getSinglePredecessor() != above)
        return std::nullopt;
      conditions.emplace_back(branch->getCondition(),
                              branch->getSuccessor(0) == block);
    }
    block = above;
  }
  return conditions;
}

void Prefetcher::prefetch(LoadInst &load) {
  Value *address = load.getPointerOperand();
  auto conditions = findConditions(load.getParent());
  SliceCloner slice(later);
  if (!conditions || !slice.add(address) || !slice.dependsOnBlock(address) ||
      !all_of(make_first_range(*conditions),
              [&](Value *condition) { return slice.add(condition); }))
    return;

  // The thread's own loads go first.
  IRBuilder<> builder(
      find_if(reverse(*load.getParent()), IsaPred<LoadInst>)->getNextNode());
  // A clone may be poison unless the conditions outside it hold.
  Value *isLoaded = slice.cloneAll(builder);
  for (auto [condition, wanted] : reverse(*conditions))
    if (Value *own = slice.lookup(condition); own != condition)
      isLoaded = builder.CreateLogicalAnd(
          isLoaded, wanted ? own : builder.CreateNot(own));
  Value *global = builder.CreateAddrSpaceCast(
      slice.lookup(address), builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
  // LLVM's intrinsic cannot be predicated.
  auto *type = FunctionType::get(
      builder.getVoidTy(), {isLoaded->getType(), global->getType()}, false);
  builder.CreateCall(InlineAsm::get(type, "@$0 prefetch.global.L2 [$1];", "b,l",
                                    /*hasSideEffects=*/true),
                     {isLoaded, global});
}

void Prefetcher::run() {
  if (!isShortLived())
    return;
  // The other loads from a buffer are taken for a stencil's, whose elements
  // other threads prefetch.
  MapVector<const Value *, LoadInst *> streams;
  uint64_t loaded = 0;
  for (LoadInst *load : collectAll<LoadInst>(kernel))
    if (Value *address = load->getPointerOperand();
        isBuffer(address) &&
        analyses.dominators.isReachableFromEntry(load->getParent()) &&
        !streams.contains(getUnderlyingObject(address)) && isCoalesced(*load)) {
      streams[getUnderlyingObject(address)] = load;
      loaded += kernel.getDataLayout().getTypeStoreSize(load->getType());
    }
  if (loaded < enoughBytes)
    for (LoadInst *load : make_second_range(streams))
      prefetch(*load);
}

void gpurunner::prefetchForLaterBlocks(Function &kernel, const Dim3 &grid,
                                       const Dim3 &block) {
  constexpr Intrinsic::ID axes[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                    Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                    Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
  // A core holds at most 32 blocks, however small they are.
  constexpr int64_t minThreads = 64;
  int64_t step = threadsAhead / std::max(volume(block), minThreads);
  if (double(grid[0]) * double(grid[1] * grid[2]) < double(minDistances * step))
    return;
  // Step along the innermost axis that is longer than the step.
  for (auto [axis, size] : zip_equal(axes, grid)) {
    if (step < size)
      return Prefetcher(kernel, {axis, step, size}).run();
    step /= size;
  }
}
