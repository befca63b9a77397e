// Finds the kernels that need only one of their two versions, by evaluating the
// guard of core/FastGuard.h at compile time. It is a points-to analysis that
// follows whole buffers through casts, calls and the iteration arguments of
// `scf.for`. A buffer from anywhere else is unknown, and both versions stay.

#include "IR/Conventions.h"
#include "Transforms/Program/LaunchOperands.h"
#include "Transforms/Program/Passes.h"
#include "core/FastGuard.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;
using namespace gpurunner;
using Versions = LaunchFacts::Versions;

namespace {
class GuardAnalysis {
public:
  GuardAnalysis(ModuleOp module, StringRef entry, bool hasGuardedEntry);

  Versions findNeeded(gpu::LaunchFuncOp launch);

private:
  SmallVector<Value> getIncoming(Value value);
  SetVector<Value> findOrigins(Value value);
  bool isInput(Value origin) const;
  bool isAlignedAndSmall(Value buffer);
  bool areDisjoint(Value one, Value other);

  /// The functions whose callers are all known.
  DenseMap<Operation *, SmallVector<func::CallOp>> callers;
  /// The entry point, if its arguments are known to pass the guard.
  Operation *guardedEntry = nullptr;
};
} // namespace

GuardAnalysis::GuardAnalysis(ModuleOp module, StringRef entry,
                             bool hasGuardedEntry) {
  std::optional<SymbolTable::UseRange> uses =
      SymbolTable::getSymbolUses(&module.getBodyRegion());
  if (!uses)
    return;
  SymbolTable symbols(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    std::string wrapper = ("_mlir_ciface_" + function.getName()).str();
    if (function->hasAttr("llvm.emit_c_interface") &&
        (entry.empty() || symbols.lookup(wrapper)))
      continue;
    if (function.getName() == entry && hasGuardedEntry)
      guardedEntry = function;
    else if (entry.empty() ? function.isPrivate() : function.getName() != entry)
      callers.try_emplace(function);
  }
  for (const SymbolTable::SymbolUse &use : *uses) {
    Operation *used = symbols.lookup(use.getSymbolRef().getRootReference());
    if (used == guardedEntry)
      guardedEntry = nullptr;
    auto call = dyn_cast<func::CallOp>(use.getUser());
    bool isCall = call && call.getCalleeAttr() == use.getSymbolRef();
    if (auto known = callers.find(used); isCall && known != callers.end())
      known->second.push_back(call);
    else
      callers.erase(used);
  }
}

/// The values that a block argument takes, one for each way into its block.
/// Empty if `value` is something else, or if those are unknown.
SmallVector<Value> GuardAnalysis::getIncoming(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto loop = dyn_cast<scf::ForOp>(owner);
      loop && argument != loop.getInductionVar())
    return {loop.getTiedLoopInit(argument)->get(),
            loop.getTiedLoopYieldedValue(argument)->get()};
  return llvm::map_to_vector(callers.lookup(owner), [&](func::CallOp call) {
    return call.getOperand(argument.getArgNumber());
  });
}

/// `value` is a copy of one of these, which the analysis cannot look behind.
SetVector<Value> GuardAnalysis::findOrigins(Value value) {
  SetVector<Value> reached, origins;
  reached.insert(value);
  for (size_t i = 0; i < reached.size(); ++i) {
    Value next = stripCasts(reached[i]);
    if (SmallVector<Value> incoming = getIncoming(next); !incoming.empty())
      reached.insert_range(incoming);
    else
      origins.insert(next);
  }
  return origins;
}

bool GuardAnalysis::isInput(Value origin) const {
  auto argument = dyn_cast<BlockArgument>(origin);
  return argument && argument.getOwner()->isEntryBlock() &&
         argument.getOwner()->getParentOp() == guardedEntry;
}

/// Whether `buffer` is an input or a whole allocation, with small extents.
bool GuardAnalysis::isAlignedAndSmall(Value buffer) {
  // Sizes lead to further buffers, whose sizes they are.
  SetVector<Value> pending = findOrigins(buffer);
  for (size_t i = 0; i < pending.size(); ++i) {
    Value origin = pending[i];
    if (auto dim = origin.getDefiningOp<memref::DimOp>()) {
      pending.insert_range(findOrigins(dim.getSource()));
    } else if (origin.getType().isIndex()) {
      if (!FastGuard::isSmall(getConstantIntValue(origin).value_or(-1)))
        return false;
    } else if (isAlignedAllocation(origin)) {
      if (llvm::all_of(findExtents(origin), FastGuard::isSmall))
        continue;
      // With more axes, a stride is a product of sizes.
      auto type = cast<MemRefType>(origin.getType());
      if (!type.getLayout().isIdentity() || type.getRank() > 2 ||
          llvm::any_of(type.getShape(), [](int64_t size) {
            return size > FastGuard::maxExtent;
          }))
        return false;
      for (Value size : getAllocatedSizes(origin))
        pending.insert_range(findOrigins(size));
    } else if (!isInput(origin)) {
      return false;
    }
  }
  return true;
}

/// Both are isAlignedAndSmall(), so buffers of different origins are disjoint.
/// So are two arguments of one block, if they are on each way into it: that
/// induction covers double buffering.
bool GuardAnalysis::areDisjoint(Value one, Value other) {
  SetVector<std::pair<Value, Value>> pairs;
  pairs.insert({one, other});
  for (size_t i = 0; i < pairs.size(); ++i) {
    Value left = stripCasts(pairs[i].first),
          right = stripCasts(pairs[i].second);
    if (!llvm::set_intersects(findOrigins(left), findOrigins(right)))
      continue;
    SmallVector<Value> toLeft = getIncoming(left), toRight = getIncoming(right);
    if (left == right || toLeft.empty() || toRight.empty() ||
        left.getParentBlock() != right.getParentBlock())
      return false;
    for (auto [first, second] : llvm::zip_equal(toLeft, toRight))
      pairs.insert({first, second});
  }
  return true;
}

Versions GuardAnalysis::findNeeded(gpu::LaunchFuncOp launch) {
  auto written = launch->getAttrOfType<DenseBoolArrayAttr>(writtenAttrName);
  bool passes = true;
  SmallVector<std::pair<Value, bool>> earlier;
  for (auto [i, buffer] : llvm::enumerate(launch.getKernelOperands())) {
    if (!isa<BaseMemRefType>(buffer.getType()))
      continue;
    passes = passes && isAlignedAndSmall(buffer);
    for (auto [other, isWritten] : earlier) {
      if (!isWritten && !written[i])
        continue;
      if (stripCasts(buffer) == stripCasts(other))
        return Versions::General;
      passes = passes && areDisjoint(buffer, other);
    }
    earlier.emplace_back(buffer, written[i]);
  }
  return passes ? Versions::Fast : Versions::Both;
}

static void chooseKernelVersions(ModuleOp module, StringRef entry,
                                 bool hasGuardedEntry) {
  GuardAnalysis analysis(module, entry, hasGuardedEntry);
  for (auto &[kernel, launches] : groupLaunches(module)) {
    auto needed = llvm::map_to_vector(launches, [&](gpu::LaunchFuncOp launch) {
      return analysis.findNeeded(launch);
    });
    if (!llvm::all_equal(needed))
      continue;
    auto unit = UnitAttr::get(module.getContext());
    if (needed.front() == Versions::General)
      kernel->setAttr(onlyGeneralAttrName, unit);
    // A block of unknown size may not have the registers for the fast version.
    else if (needed.front() == Versions::Fast && kernel.getKnownBlockSizeAttr())
      kernel->setAttr(onlyFastAttrName, unit);
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CHOOSEKERNELVERSIONS
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ChooseKernelVersions,
                      chooseKernelVersions(getOperation(), entry,
                                           hasGuardedEntry))
} // namespace gpurunner
