// A backward walk over the host code, as in a liveness analysis with one bit:
// whether anything that follows may observe the contents of memory. The host
// observes them by any read. A kernel does not if it is oblivious: if its
// addresses and branches are the same whatever its data.

#include "Compiler/Unobserved.h"
#include "IR/Search.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace gpurunner;

/// Loops are walked twice, and functions at each call.
static constexpr int64_t maxSteps = 1 << 20;

static bool isFloatData(Type type) {
  auto matrix = dyn_cast<gpu::MMAMatrixType>(type);
  return !isa<MemRefType>(type) &&
         isa<FloatType>(matrix ? matrix.getElementType()
                               : getElementTypeOrSelf(type));
}

/// Leaves out the ops in its regions.
static bool mayRead(Operation *op) {
  if (isa<MemoryEffectOpInterface>(op))
    return hasEffect<MemoryEffects::Read>(op);
  return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

/// Holds if all that it reads are floats, and nothing else is made of floats.
static bool isOblivious(gpu::GPUFuncOp kernel) {
  auto picksFloats = [](Operation *user) {
    return isa<arith::SelectOp>(user) &&
           isFloatData(user->getResult(0).getType());
  };
  return kernel && !findOp(kernel, [&](Operation *op) {
           if (isa<CallOpInterface, gpu::PrintfOp>(op) ||
               op->getName().getStringRef() == "vector.print")
             return true;
           // An atomic may be a loop that retries, as the data have it.
           if (hasEffect<MemoryEffects::Read>(op) &&
               hasEffect<MemoryEffects::Write>(op))
             return true;
           if (isa<RegionBranchOpInterface, gpu::ShuffleOp, gpu::AllReduceOp>(
                   op) ||
               (isa<arith::CmpFOp>(op) &&
                llvm::all_of(op->getUsers(), picksFloats)))
             return false;
           return (mayRead(op) ||
                   llvm::any_of(op->getOperandTypes(), isFloatData)) &&
                  !llvm::all_of(op->getResultTypes(), isFloatData);
         });
}

/// Whether a host op moves data at most, without looking at it.
static bool isBlind(Operation *op) {
  return isa<gpu::AllocOp, gpu::DeallocOp, gpu::HostRegisterOp,
             gpu::HostUnregisterOp, gpu::MemcpyOp, gpu::MemsetOp, gpu::WaitOp,
             memref::CopyOp>(op) ||
         !mayRead(op);
}

namespace {
struct Walk {
  /// `isCertain` says that the region runs just once in each call of the entry.
  void visit(Region &region, bool isCertain);
  void visit(Operation *op, bool isCertain);
  void visitLaunch(gpu::LaunchFuncOp launch, bool isCertain);

  const llvm::StringMap<gpu::GPUFuncOp> &kernels;
  /// Whether the run may end at its last launch.
  bool mayEndEarly;
  bool isObserved;

  llvm::StringMap<int64_t> numVisits;
  llvm::StringSet<> observed;
  std::string last;
  DenseSet<Operation *> launches, callers;
  SymbolTableCollection symbols;
  int64_t steps = 0;
};
} // namespace

void Walk::visitLaunch(gpu::LaunchFuncOp launch, bool isCertain) {
  std::string name = (launch.getKernelModuleName().getValue() +
                      "::" + launch.getKernelName().getValue())
                         .str();
  if (launches.empty() && isCertain && mayEndEarly) {
    last = name;
    isObserved = false;
  }
  launches.insert(launch);
  ++numVisits[name];
  if (isObserved)
    observed.insert(name);
  isObserved = isObserved || !isOblivious(kernels.lookup(name));
}

void Walk::visit(Operation *op, bool isCertain) {
  if (++steps > maxSteps)
    return;
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return visitLaunch(launch, isCertain);
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee = dyn_cast_or_null<FunctionOpInterface>(
      call ? call.resolveCallableInTable(&symbols) : nullptr);
  if (callee && !callee.isExternal()) {
    if (!callers.insert(callee).second)
      steps = maxSteps;
    visit(callee.getFunctionBody(), isCertain);
    callers.erase(callee);
    return;
  }
  isObserved |= !isBlind(op);
  for (int trip = 0; trip < 2; ++trip)
    for (Region &region : op->getRegions())
      visit(region, /*isCertain=*/false);
}

void Walk::visit(Region &region, bool isCertain) {
  bool isStraight = region.hasOneBlock();
  for (int trip = 0; trip < (isStraight ? 1 : 2); ++trip)
    for (Block &block : llvm::reverse(region))
      for (Operation &op : llvm::reverse(block))
        visit(&op, isCertain && isStraight);
}

/// Whether a launch may come from another thread, or from a callback.
static bool hasUnorderedLaunches(ModuleOp host) {
  return usesDialect(host, "async") || findOp(host, [](Operation *op) {
           auto address = dyn_cast<LLVM::AddressOfOp>(op);
           return isa<func::ConstantOp, LLVM::GlobalDtorsOp>(op) ||
                  (address && isa_and_nonnull<FunctionOpInterface>(
                                  SymbolTable::lookupNearestSymbolFrom(
                                      op, address.getGlobalNameAttr())));
         });
}

void gpurunner::findUnobservedKernels(
    ModuleOp host, StringRef entry,
    const llvm::StringMap<gpu::GPUFuncOp> &kernels, KernelTraits &traits) {
  auto function = host.lookupSymbol<FunctionOpInterface>(entry);
  if (!function || hasUnorderedLaunches(host))
    return;
  for (bool mayEndEarly : {true, false}) {
    // An entry point's results are printed.
    Walk walk{kernels, mayEndEarly, function.getNumResults() != 0};
    walk.visit(function.getFunctionBody(), /*isCertain=*/true);
    if (walk.steps > maxSteps)
      return;
    if (walk.numVisits.lookup(walk.last) > 1)
      continue;
    traits.last = walk.last;
    for (StringRef name : walk.numVisits.keys())
      if (!walk.observed.contains(name))
        traits.unobserved.push_back(name.str());
    return;
  }
}
