// Brings a program on tensors into the form that insertCopies() and upstream's
// rewrites take, and spells out what tensors mean at its borders.

#include "Input/Steps.h"
#include "Lowering/Emitter.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace gpurunner;

static constexpr StringLiteral barrierAttrName = "gpurunner.fold_barrier";

/// It is a cast that does nothing, and whose spare result keeps it from being
/// folded itself.
static void addFoldBarrier(Value value) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto barrier = UnrealizedConversionCastOp::create(
      builder, value.getLoc(), TypeRange{value.getType(), value.getType()},
      value);
  barrier->setAttr(barrierAttrName, builder.getUnitAttr());
  value.replaceAllUsesExcept(barrier.getResult(0), barrier);
}

bool gpurunner::isFoldBarrier(Operation *op) {
  return op->hasAttr(barrierAttrName);
}

void gpurunner::removeFoldBarriers(ModuleOp module) {
  for (Operation *op : collect<UnrealizedConversionCastOp>(module))
    if (isFoldBarrier(op))
      replace(op, {op->getOperand(0), op->getOperand(0)});
}

static bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

/// A tensor is a value, even where the analysis cannot see the other side of a
/// call. So a function leaves an unknown caller's tensors as they are, and an
/// external function is taken to do the same.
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

/// Upstream bufferizes only a region with one way out.
static void joinExits(scf::ExecuteRegionOp op) {
  auto exits = llvm::to_vector(op.getOps<scf::YieldOp>());
  if (exits.size() < 2 || !hasTensor(op.getResultTypes()))
    return;
  Emitter emit(op);
  SmallVector<Location> places(op.getNumResults(), op.getLoc());
  Block *end = emit.createBlock(&op.getRegion(), op.getRegion().end(),
                                op.getResultTypes(), places);
  scf::YieldOp::create(emit, end->getArguments());
  for (scf::YieldOp exit : exits) {
    Emitter there(exit);
    cf::BranchOp::create(there, end, exit.getOperands());
    exit.erase();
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

/// Splits the edges that carry tensors out of a branch with several. Then a
/// copy for one edge has a block to be in, and each such branch is a `cf.br`.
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

/// Upstream bufferizes no affine op. What is within one may be valid only
/// there, so that is lowered too.
static LogicalResult lowerAffineOnTensors(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<affine::AffineForOp, affine::AffineIfOp>(op) ||
        !hasTensor(op->getResultTypes()))
      return WalkResult::advance();
    ops.push_back(op);
    return WalkResult::skip();
  });
  if (ops.empty())
    return success();
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<affine::AffineDialect>(op->getDialect()) ||
           isa<affine::AffineDelinearizeIndexOp,
               affine::AffineLinearizeIndexOp>(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  return applyPartialConversion(ops, target, std::move(patterns));
}

/// Upstream folds the write of what was read from a tensor into that tensor,
/// whatever the masks of the two.
static void keepMasks(vector::TransferWriteOp write) {
  auto read = write.getVector().getDefiningOp<vector::TransferReadOp>();
  auto masked = write.getVector().getDefiningOp<vector::MaskOp>();
  if (write->getNumResults() &&
      (masked ||
       (read && (read.getMask() || write.getMask() || write.isMasked()))))
    addFoldBarrier(write.getVector());
}

LogicalResult gpurunner::prepareTensors(ModuleOp module, StringRef entry) {
  protectArguments(module, entry);
  llvm::for_each(collect<vector::TransferWriteOp>(module), keepMasks);
  llvm::for_each(collect<ToTensorOp>(module), takeSnapshot);
  for (auto op : collect<ToBufferOp>(module))
    addFoldBarrier(op.getResult());
  // Whether a dense tensor has a buffer of its own is not the program's to
  // know.
  for (Operation *op : collect<DeallocTensorOp>(module))
    if (!sparse_tensor::hasAnySparseOperand(op))
      op->erase();
  return lowerAffineOnTensors(module);
}
