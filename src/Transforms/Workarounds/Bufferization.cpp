// Rewrites the cases that upstream's bufferization and folders get wrong.

#include "Transforms/Workarounds/Bufferization.h"
#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace gpurunner;
using namespace mlir::bufferization;

static constexpr StringLiteral barrierAttrName = "gpurunner.fold_barrier";

/// The barrier is an identity cast, whose extra result keeps it from folding.
/// On a `to_buffer`, it also keeps the memref distinct from its tensor, which
/// upstream would update in place under it.
/// Test: upstream/tensor-updated-under-its-buffer.mlir
void gpurunner::addFoldBarrier(Value value) {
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

static void removeFoldBarriers(ModuleOp module) {
  for (Operation *op : collect<UnrealizedConversionCastOp>(module))
    if (isFoldBarrier(op))
      replace(op, {op->getOperand(0), op->getOperand(0)});
}

/// Upstream bufferizes only a region with a single yield.
/// Test: upstream/execute-region-with-two-exits.mlir
void gpurunner::joinExits(scf::ExecuteRegionOp op) {
  auto exits = llvm::to_vector(op.getOps<scf::YieldOp>());
  if (exits.size() < 2 || !hasTensor(op.getResultTypes()))
    return;
  Emitter emit(op);
  SmallVector<Location> locations(op.getNumResults(), op.getLoc());
  Block *end = emit.createBlock(&op.getRegion(), op.getRegion().end(),
                                op.getResultTypes(), locations);
  scf::YieldOp::create(emit, end->getArguments());
  for (scf::YieldOp exit : exits) {
    Emitter there(exit);
    cf::BranchOp::create(there, end, exit.getOperands());
    exit.erase();
  }
}

/// Upstream cannot bufferize affine.for or affine.if. The affine ops inside may
/// be valid only there, so they are lowered too.
/// Test: upstream/affine-ops-not-bufferized.mlir
LogicalResult gpurunner::lowerAffineOnTensors(ModuleOp module) {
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
/// Test: upstream/write-of-read-folds-despite-masks.mlir
void gpurunner::keepMasks(vector::TransferWriteOp write) {
  auto read = write.getVector().getDefiningOp<vector::TransferReadOp>();
  auto masked = write.getVector().getDefiningOp<vector::MaskOp>();
  if (write->getNumResults() &&
      (masked ||
       (read && (read.getMask() || write.getMask() || write.isMasked()))))
    addFoldBarrier(write.getVector());
}

static BaseMemRefType getDenseBufferType(Value tensor) {
  return getMemRefTypeWithStaticIdentityLayout(
      cast<TensorType>(tensor.getType()));
}

/// Upstream cannot always infer the layouts of blocks' arguments in nested
/// loops, so branches pass dense buffers. Only `cf.br` has tensors by now.
/// Test: upstream/tensors-in-nested-branch-loops.mlir
void gpurunner::bufferizeBranches(ModuleOp module) {
  SetVector<Value> arguments;
  for (auto branch : collect<cf::BranchOp>(module)) {
    Emitter emit(branch);
    for (OpOperand &operand : branch->getOpOperands()) {
      if (!isa<TensorType>(operand.get().getType()))
        continue;
      operand.set(ToBufferOp::create(emit, getDenseBufferType(operand.get()),
                                     operand.get()));
      arguments.insert(
          branch.getDest()->getArgument(operand.getOperandNumber()));
    }
  }
  for (Value argument : arguments) {
    Emitter emit(&argument.getParentBlock()->front());
    Type type = argument.getType();
    retype(emit, argument, getDenseBufferType(argument), [&](Value buffer) {
      return ToTensorOp::create(emit, type, buffer, /*restrict=*/true,
                                /*writable=*/true);
    });
  }
}

Value gpurunner::copyToNewBuffer(Emitter &emit, Value value, MemRefType type) {
  SmallVector<Value> sizes;
  for (int64_t axis : llvm::seq(type.getRank()))
    if (type.isDynamicDim(axis))
      sizes.push_back(emit.make<memref::DimOp>(value, axis));
  Value fresh = memref::AllocOp::create(
      emit, MemRefType(MemRefType::Builder(type).setLayout({})), sizes);
  memref::CopyOp::create(emit, value, fresh);
  return emit.make<memref::CastOp>(type, fresh);
}

/// Upstream casts a strided view to an identity layout without a copy if that
/// layout's strides are dynamic, though they follow from its sizes.
/// Test: upstream/strided-slice-cast-to-dense.mlir
void gpurunner::copyUnlessDense(memref::CastOp cast) {
  auto from = dyn_cast<MemRefType>(cast.getSource().getType());
  auto to = dyn_cast<MemRefType>(cast.getType());
  if (!from || !to || from.getLayout().isIdentity() ||
      !to.getLayout().isIdentity() ||
      ShapedType::isStaticShape(to.getStridesAndOffset().first))
    return;
  Emitter emit(cast);
  replace(cast, copyToNewBuffer(emit, cast.getSource(), to));
}

/// Upstream infers the unit axes that a subview drops from their strides, and
/// crashes if steps changed those. So a separate subview applies the steps.
/// Test: upstream/rank-reducing-subview-with-steps.mlir
void gpurunner::separateRankReduction(memref::SubViewOp view) {
  int64_t rank = view.getSourceType().getRank();
  if (view.getType().getRank() == rank ||
      llvm::count(view.getStaticStrides(), 1) == rank)
    return;
  Emitter emit(view);
  Value stepped =
      memref::SubViewOp::create(emit, view.getSource(), view.getMixedOffsets(),
                                view.getMixedSizes(), view.getMixedStrides());
  SmallVector<OpFoldResult> zeros(rank, emit.getIndexAttr(0));
  SmallVector<OpFoldResult> ones(rank, emit.getIndexAttr(1));
  replace(view,
          Value(memref::SubViewOp::create(emit, view.getType(), stepped, zeros,
                                          view.getMixedSizes(), ones)));
}

namespace gpurunner {
#define GEN_PASS_DEF_REMOVEFOLDBARRIERS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(RemoveFoldBarriers, removeFoldBarriers(getOperation()))
} // namespace gpurunner
