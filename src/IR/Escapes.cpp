// Escape analysis: grows a buffer's alias set through views, control flow,
// calls and launches. Any other use, except a plain access, is an escape.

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
class EscapeAnalysis {
public:
  EscapeAnalysis(SymbolTableCollection &symbols,
                 function_ref<bool(Value)> isDistinct)
      : symbols(symbols), isDistinct(isDistinct) {}
  EscapeInfo run(Value buffer, function_ref<bool(OpOperand &)> isIgnored);

private:
  void add(ValueRange values);
  void visit(OpOperand &use);
  bool follow(OpOperand &use);
  bool enter(OpOperand &use, SymbolRefAttr name, OperandRange arguments);

  SymbolTableCollection &symbols;
  function_ref<bool(Value)> isDistinct;
  EscapeInfo info;
  /// The aliases in the functions that the buffer is passed to.
  SetVector<Value> inCallees;
  /// The alias set that is being processed: `info.aliases` or `inCallees`.
  SetVector<Value> *current = &info.aliases;
};
} // namespace

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

void EscapeAnalysis::add(ValueRange values) {
  for (Value value : values)
    if (isBuffer(value) && !(isDistinct && isDistinct(value)))
      current->insert(value);
}

bool EscapeAnalysis::enter(OpOperand &use, SymbolRefAttr name,
                           OperandRange arguments) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      use.getOwner(), name);
  unsigned position = use.getOperandNumber() - arguments.getBeginOperandIndex();
  if (!callee || !llvm::equal(callee.getArgumentTypes(), arguments.getTypes()))
    return false;
  add(use.getOwner()->getResults());
  // An argument that was a tensor has value semantics, so it is not captured.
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

/// Whether the owner of `use` reads or writes the buffer without capturing it.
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

SmallVector<Value> gpurunner::findSuccessorInputs(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto branch = dyn_cast<BranchOpInterface>(user))
    if (auto input = branch.getSuccessorBlockArgument(use.getOperandNumber()))
      return {*input};
  RegionBranchSuccessorMapping inputs;
  if (auto parent = dyn_cast<RegionBranchOpInterface>(
          user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user))
    parent.getSuccessorOperandInputMapping(inputs);
  return inputs.lookup(&use);
}

/// Adds the aliases that `use` creates. Returns false if the buffer escapes.
bool EscapeAnalysis::follow(OpOperand &use) {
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
  SmallVector<Value> inputs = findSuccessorInputs(use);
  add(inputs);
  return !inputs.empty() || isAccess(use);
}

static bool isAsyncWork(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  auto work = dyn_cast<gpu::AsyncOpInterface>(op);
  return (work && work.getAsyncToken()) || (launch && launch.getAsyncObject());
}

void EscapeAnalysis::visit(OpOperand &use) {
  info.escapes |= !follow(use);
  Operation *op = use.getOwner();
  info.isUsedByAsyncWork |= isAsyncWork(op);
  while (op->getParentRegion() != use.get().getParentRegion()) {
    op = op->getParentOp();
    info.isUsedByAsyncWork |= isAsyncWork(op);
    // A region with unknown control flow, or an async task, may run at any
    // time.
    info.escapes |= isa<async::ExecuteOp>(op) ||
                    !(op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                      isa<RegionBranchOpInterface, linalg::LinalgOp,
                          memref::GenericAtomicRMWOp>(op));
  }
}

EscapeInfo EscapeAnalysis::run(Value buffer,
                               function_ref<bool(OpOperand &)> isIgnored) {
  info.aliases.insert(buffer);
  for (SetVector<Value> *aliases : {&info.aliases, &inCallees}) {
    current = aliases;
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (size_t i = 0; i < aliases->size(); ++i)
      for (OpOperand &use : (*aliases)[i].getUses())
        if (aliases == &inCallees || !isIgnored || !isIgnored(use))
          visit(use);
    // `isDistinct` knows only the values of the buffer's own function.
    isDistinct = nullptr;
  }
  return std::move(info);
}

EscapeInfo gpurunner::traceBuffer(Value buffer, SymbolTableCollection &symbols,
                                  function_ref<bool(OpOperand &)> isIgnored,
                                  function_ref<bool(Value)> isDistinct) {
  return EscapeAnalysis(symbols, isDistinct).run(buffer, isIgnored);
}

/// Whether `op` may run more than once each time that `scope` does.
static bool mayRepeat(Operation *op, Region &scope) {
  for (;; op = op->getParentOp()) {
    if (op->getBlock()->isReachable(op->getBlock()))
      return true;
    if (op->getParentRegion() == &scope)
      return false;
    auto parent = dyn_cast<RegionBranchOpInterface>(op->getParentOp());
    if (!parent || isa<LoopLikeOpInterface>(*parent) || parent.hasLoop())
      return true;
  }
}

bool gpurunner::outlivesIteration(Value buffer, Region &scope,
                                  SymbolTableCollection &symbols) {
  Operation *allocation = buffer.getDefiningOp();
  if (!mayRepeat(allocation, scope))
    return false;
  EscapeInfo info = traceBuffer(buffer, symbols, [](OpOperand &use) {
    return isa<memref::DeallocOp>(use.getOwner());
  });
  // In SSA form, only a block argument can carry a value across iterations.
  return info.escapes || info.isUsedByAsyncWork ||
         llvm::any_of(info.aliases, [&](Value alias) {
           return isa<BlockArgument>(alias) &&
                  alias.getParentRegion()->getParentOp()->isAncestor(
                      allocation);
         });
}

LogicalResult gpurunner::checkWorkgroupReuse(Operation *allocation,
                                             Region &scope,
                                             SymbolTableCollection &symbols) {
  Value buffer = allocation->getResult(0);
  auto isFreedInIteration = [&](Operation *user) {
    return isa<memref::DeallocOp>(user) &&
           user->getBlock() == allocation->getBlock();
  };
  if (!isWorkgroupMemory(cast<MemRefType>(buffer.getType())) ||
      llvm::any_of(buffer.getUsers(), isFreedInIteration) ||
      !outlivesIteration(buffer, scope, symbols))
    return success();
  return allocation->emitError(
      "this buffer may be used after its trip of the loop, but all trips get "
      "the same workgroup memory; allocate it outside the loop");
}
