// Follows a buffer through views, control flow, calls and launches. Any use
// that is not known to be one of those, or a plain access, is an escape.

#include "IR/Escapes.h"
#include "IR/Types.h"
#include "loader/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace gpurunner;

namespace {
class Tracer {
public:
  Tracer(SymbolTableCollection &symbols, function_ref<bool(Value)> isOther)
      : symbols(symbols), isOther(isOther) {}
  Reach run(Value buffer, function_ref<bool(OpOperand &)> isLeftOut);

private:
  void add(ValueRange values);
  void visit(OpOperand &use);
  bool follow(OpOperand &use);
  bool enter(OpOperand &use, SymbolRefAttr name, OperandRange arguments);

  SymbolTableCollection &symbols;
  function_ref<bool(Value)> isOther;
  Reach reach;
  /// The aliases in the functions that the buffer is passed to.
  SetVector<Value> inCallees;
  /// Which of the two is being gone through.
  SetVector<Value> *current = &reach.aliases;
};
} // namespace

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

void Tracer::add(ValueRange values) {
  for (Value value : values)
    if (isBuffer(value) && !(isOther && isOther(value)))
      current->insert(value);
}

bool Tracer::enter(OpOperand &use, SymbolRefAttr name, OperandRange arguments) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      use.getOwner(), name);
  unsigned position = use.getOperandNumber() - arguments.getBeginOperandIndex();
  if (!callee || !llvm::equal(callee.getArgumentTypes(), arguments.getTypes()))
    return false;
  add(use.getOwner()->getResults());
  // What was passed as a tensor is a value, and not a place to come back to.
  if (callee.isExternal())
    return (getCallFlags(callee.getName()) & NoCapture) ||
           callee.getArgAttr(
               position,
               bufferization::BufferizationDialect::kBufferAccessAttrName);
  inCallees.insert(callee.getArgument(position));
  return true;
}

static bool isView(Operation *op) {
  if (isa<UnrealizedConversionCastOp>(op))
    return llvm::all_of(op->getResults(), isBuffer);
  return isa<ViewLikeOpInterface, memref::CastOp, memref::TransposeOp,
             memref::ExtractStridedMetadataOp, memref::DistinctObjectsOp,
             arith::SelectOp>(op) &&
         llvm::any_of(op->getResults(), isBuffer);
}

/// Whether the op of `use` only reads or writes the buffer, and leaves nothing
/// by which that could go on.
static bool isAccess(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<linalg::LinalgOp, memref::DimOp, memref::RankOp, memref::PrefetchOp,
          memref::GenericAtomicRMWOp>(op))
    return true;
  // A memref that is loaded from the buffer is another buffer.
  return (hasEffect<MemoryEffects::Read>(op, use.get()) ||
          hasEffect<MemoryEffects::Write>(op, use.get())) &&
         !hasEffect<MemoryEffects::Free>(op) &&
         (isa<memref::LoadOp>(op) ||
          llvm::all_of(
              op->getResultTypes(),
              llvm::IsaPred<IntegerType, IndexType, FloatType, ComplexType,
                            VectorType, gpu::MMAMatrixType, gpu::AsyncTokenType,
                            nvgpu::DeviceAsyncTokenType>));
}

/// Whether `use` is understood. Adds the aliases that it makes.
bool Tracer::follow(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isView(user)) {
    add(user->getResults());
    return true;
  }
  if (auto call = dyn_cast<func::CallOp>(user))
    return enter(use, call.getCalleeAttr(), call.getArgOperands());
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(user))
    return enter(use, launch.getKernel(), launch.getKernelOperands());
  // The results of a call count as aliases of its arguments already.
  if (isa<func::ReturnOp, gpu::ReturnOp>(user))
    return current == &inCallees;
  if (auto branch = dyn_cast<BranchOpInterface>(user)) {
    auto receiver = branch.getSuccessorBlockArgument(use.getOperandNumber());
    if (receiver)
      add(*receiver);
    return receiver.has_value();
  }
  RegionBranchSuccessorMapping receivers;
  if (auto holder = dyn_cast<RegionBranchOpInterface>(
          user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user))
    holder.getSuccessorOperandInputMapping(receivers);
  add(receivers.lookup(&use));
  return receivers.contains(&use) || isAccess(use);
}

static bool isAsyncWork(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  auto work = dyn_cast<gpu::AsyncOpInterface>(op);
  return (work && work.getAsyncToken()) || (launch && launch.getAsyncObject());
}

void Tracer::visit(OpOperand &use) {
  reach.escapes |= !follow(use);
  Operation *op = use.getOwner();
  reach.isUsedByAsyncWork |= isAsyncWork(op);
  while (op->getParentRegion() != use.get().getParentRegion()) {
    op = op->getParentOp();
    reach.isUsedByAsyncWork |= isAsyncWork(op);
    // Such a region may run at any time, as that of a task does.
    reach.escapes |= isa<async::ExecuteOp>(op) ||
                     !(op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                       isa<RegionBranchOpInterface, linalg::LinalgOp,
                           memref::GenericAtomicRMWOp>(op));
  }
}

Reach Tracer::run(Value buffer, function_ref<bool(OpOperand &)> isLeftOut) {
  reach.aliases.insert(buffer);
  for (SetVector<Value> *aliases : {&reach.aliases, &inCallees}) {
    current = aliases;
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (size_t i = 0; i < aliases->size(); ++i)
      for (OpOperand &use : (*aliases)[i].getUses())
        if (aliases == &inCallees || !isLeftOut || !isLeftOut(use))
          visit(use);
    // A callee's own values are not the caller's to tell apart.
    isOther = nullptr;
  }
  return std::move(reach);
}

Reach gpurunner::traceBuffer(Value buffer, SymbolTableCollection &symbols,
                             function_ref<bool(OpOperand &)> isLeftOut,
                             function_ref<bool(Value)> isOther) {
  return Tracer(symbols, isOther).run(buffer, isLeftOut);
}

/// Whether `op` may run more than once each time that `scope` does.
static bool mayRepeat(Operation *op, Region &scope) {
  for (;; op = op->getParentOp()) {
    if (op->getBlock()->isReachable(op->getBlock()))
      return true;
    if (op->getParentRegion() == &scope)
      return false;
    auto holder = dyn_cast<RegionBranchOpInterface>(op->getParentOp());
    if (!holder || isa<LoopLikeOpInterface>(*holder) || holder.hasLoop())
      return true;
  }
}

bool gpurunner::outlivesTrip(Value buffer, Region &scope,
                             SymbolTableCollection &symbols) {
  Operation *allocation = buffer.getDefiningOp();
  if (!mayRepeat(allocation, scope))
    return false;
  Reach reach = traceBuffer(buffer, symbols, [](OpOperand &use) {
    return isa<memref::DeallocOp>(use.getOwner());
  });
  // In SSA form, only a block's argument can hold a value of an earlier trip.
  return reach.escapes || reach.isUsedByAsyncWork ||
         llvm::any_of(reach.aliases, [&](Value alias) {
           return isa<BlockArgument>(alias) &&
                  alias.getParentRegion()->getParentOp()->isAncestor(
                      allocation);
         });
}

LogicalResult gpurunner::checkWorkgroupReuse(Operation *allocation,
                                             Region &scope,
                                             SymbolTableCollection &symbols) {
  Value buffer = allocation->getResult(0);
  auto isFreedInTrip = [&](Operation *user) {
    return isa<memref::DeallocOp>(user) &&
           user->getBlock() == allocation->getBlock();
  };
  if (!isWorkgroupMemory(cast<MemRefType>(buffer.getType())) ||
      llvm::any_of(buffer.getUsers(), isFreedInTrip) ||
      !outlivesTrip(buffer, scope, symbols))
    return success();
  return allocation->emitError(
      "this buffer may be used after its trip of the loop, but all trips get "
      "the same workgroup memory; allocate it outside the loop");
}
