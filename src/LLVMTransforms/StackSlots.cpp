// Hoists allocas out of loops, by escape analysis. They come from input in the
// LLVM dialect, and from lowering descriptors and arguments. An alloca whose
// address may be used in a later iteration stays where it is.

#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/Passes.h"
#include "loader/Symbols.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"

using namespace llvm;
using namespace gpurunner;

namespace {
class EscapeAnalysis {
public:
  EscapeAnalysis(AllocaInst *slot, const CycleInfo &cycles)
      : slot(slot), cycles(cycles) {}
  bool outlivesIteration();

private:
  /// A value, and its levels of indirection from the alloca's address.
  using Carrier = std::pair<Value *, unsigned>;
  /// Deep enough for a descriptor in an array of a launch's arguments.
  static constexpr unsigned maxDepth = 3;

  bool follow(Use &use, unsigned depth);
  bool followStore(StoreInst &store, unsigned depth);
  bool followCall(CallBase &call, Use &use, unsigned depth);

  AllocaInst *slot;
  const CycleInfo &cycles;
  SetVector<Carrier> carriers;
};
} // namespace

/// The address may be stored only in another alloca that is equally
/// short-lived: one in the same block, or in a callee.
bool EscapeAnalysis::followStore(StoreInst &store, unsigned depth) {
  auto *holder =
      dyn_cast<AllocaInst>(getUnderlyingObject(store.getPointerOperand()));
  if (!holder || depth == maxDepth ||
      (holder->getFunction() == slot->getFunction() &&
       holder->getParent() != slot->getParent()))
    return false;
  carriers.insert({holder, depth + 1});
  return true;
}

bool EscapeAnalysis::followCall(CallBase &call, Use &use, unsigned depth) {
  Function *callee = call.getCalledFunction();
  if (!callee || !call.isArgOperand(&use))
    return false;
  unsigned position = call.getArgOperandNo(&use);
  carriers.insert({&call, depth});
  if (!callee->isDeclaration()) {
    if (position < callee->arg_size())
      carriers.insert({callee->getArg(position), depth});
    return position < callee->arg_size() && callee != slot->getFunction() &&
           !callee->isPresplitCoroutine();
  }
  CallFlags flags = getCallFlags(callee->getName());
  if (flags & IsLaunch)
    return depth <= 1;
  return (flags & NoCapture) || (depth == 0 && call.doesNotCapture(position));
}

/// Returns false if `use` may be an escape. Adds the carriers derived from it.
bool EscapeAnalysis::follow(Use &use, unsigned depth) {
  auto *user = cast<Instruction>(use.getUser());
  if (isa<LoadInst>(user)) {
    if (depth > 0)
      carriers.insert({user, depth - 1});
    return true;
  }
  if (auto *store = dyn_cast<StoreInst>(user))
    return use.getOperandNo() == StoreInst::getPointerOperandIndex() ||
           followStore(*store, depth);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user))
    return use.getOperandNo() == 0 && depth == 0;
  if (auto *call = dyn_cast<CallBase>(user))
    return followCall(*call, use, depth);
  if (isa<ICmpInst>(user))
    return true;
  if (isa<ReturnInst>(user))
    return user->getFunction() != slot->getFunction();

  // Only a phi in a cycle's entry can carry a value across iterations.
  if (isa<PHINode>(user) && user->getFunction() == slot->getFunction())
    for (const Cycle *cycle = cycles.getCycle(slot->getParent()); cycle;
         cycle = cycle->getParentCycle())
      if (cycle->isEntry(user->getParent()))
        return false;
  carriers.insert({user, depth});
  return isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst,
             FreezeInst, InsertValueInst, ExtractValueInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst>(user);
}

static bool holdsPointer(Type *type) {
  return type->isPointerTy() || any_of(type->subtypes(), holdsPointer);
}

bool EscapeAnalysis::outlivesIteration() {
  if (!cycles.getCycle(slot->getParent()))
    return false;
  carriers.insert({slot, 0});
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < carriers.size(); ++i) {
    auto [value, depth] = carriers[i];
    // A load may read an address as an integer; other non-pointers hold none.
    if (!isa<LoadInst>(value) && !holdsPointer(value->getType()))
      continue;
    for (Use &use : value->uses())
      if (!follow(use, depth))
        return true;
  }
  return false;
}

void gpurunner::hoistAllocas(Function &function) {
  SmallVector<AllocaInst *> slots = collectAll<AllocaInst>(function);
  erase_if(slots, [](AllocaInst *slot) {
    return slot->isStaticAlloca() || !isa<ConstantInt>(slot->getArraySize());
  });
  if (slots.empty())
    return;
  CycleInfo cycles;
  cycles.compute(function);
  erase_if(slots, [&](AllocaInst *slot) {
    return EscapeAnalysis(slot, cycles).outlivesIteration();
  });
  for (AllocaInst *slot : slots)
    slot->moveBefore(function.getEntryBlock().begin());
}
