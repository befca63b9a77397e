// Prepares a program for insert-copies and bufferization: makes the value
// semantics of tensors explicit at function and memref boundaries.

#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Transforms/Input/Passes.h"
#include "Transforms/Workarounds/Bufferization.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace gpurunner;

/// Preserves value semantics across calls that the analysis cannot see: unknown
/// callers' tensors are not writable, and external functions only read theirs.
static void protectArguments(ModuleOp module, StringRef entry) {
  Builder builder(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    NamedAttribute promise(BufferizationDialect::kWritableAttrName,
                           builder.getBoolAttr(false));
    if (function.isExternal())
      promise = {BufferizationDialect::kBufferAccessAttrName,
                 builder.getStringAttr("read")};
    else if (function.getName() != entry &&
             !(entry.empty() && function.isPublic()) &&
             !function.symbolKnownUseEmpty(module))
      continue;
    for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
      if (isa<TensorType>(type) && !function.getArgAttr(i, promise.getName()))
        function.setArgAttr(i, promise.getName(), promise.getValue());
  }
}

/// Without the promise of `restrict`, the memref may change under the tensor.
static void takeSnapshot(ToTensorOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (op.getRestrict() || !type)
    return;
  op.setRestrict(true);
  Emitter emit(op->getNextNode());
  emit.setLoc(op.getLoc());
  auto copy = AllocTensorOp::create(emit, type, ValueRange(), op.getResult());
  op.getResult().replaceAllUsesExcept(copy, copy);
}

/// Splits each CFG edge that carries tensors, so that a copy for that edge has
/// a block to go in, and only `cf.br` forwards tensors.
static void splitEdges(BranchOpInterface branch) {
  if (isa<cf::BranchOp>(branch))
    return;
  for (BlockOperand &edge : branch->getBlockOperands()) {
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getOperandNumber());
    if (!hasTensor(operands.getForwardedOperands().getTypes()))
      continue;
    Emitter emit(branch);
    Block *target = edge.get();
    edge.set(emit.createBlock(target));
    cf::BranchOp::create(emit, target, operands.getForwardedOperands());
    operands.erase(0, operands.size());
  }
}

void gpurunner::normalizeBranches(ModuleOp module) {
  llvm::for_each(collect<scf::ExecuteRegionOp>(module), joinExits);
  llvm::for_each(collect<BranchOpInterface>(module), splitEdges);
}

static LogicalResult prepareTensors(ModuleOp module, StringRef entry) {
  protectArguments(module, entry);
  llvm::for_each(collect<vector::TransferWriteOp>(module), keepMasks);
  llvm::for_each(collect<ToTensorOp>(module), takeSnapshot);
  for (auto op : collect<ToBufferOp>(module))
    addFoldBarrier(op.getResult());
  // Bufferization decides whether a dense tensor owns a buffer, so explicit
  // deallocations are dropped.
  for (Operation *op : collect<DeallocTensorOp>(module))
    if (!sparse_tensor::hasAnySparseOperand(op))
      op->erase();
  return lowerAffineOnTensors(module);
}

namespace gpurunner {
#define GEN_PASS_DEF_PREPARETENSORS
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(PrepareTensors, prepareTensors(getOperation(), entry))
} // namespace gpurunner
