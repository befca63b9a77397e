// Turns tensors into buffers, with upstream's rewrites and our own analysis.
// Functions take and return dense memrefs, which is what the command line can
// pass.

#include "Input/Steps.h"
#include "Lowering/Emitter.h"
#include "Lowering/Passes.h"

#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace gpurunner;

/// Marks, meanwhile, the buffers and the casts that are the program's own.
static constexpr StringLiteral givenAttrName = "gpurunner.given";

static SmallVector<Operation *> collectMarkable(ModuleOp module) {
  return collect<memref::AllocOp, memref::CastOp, memref::GetGlobalOp>(module);
}

static LogicalResult rewriteOps(Operation *module) {
  OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.setFunctionBoundaryTypeConversion(LayoutMapOption::IdentityLayoutMap);
  BufferizationState state;
  return bufferizeModuleOp(module, options, state);
}

static BaseMemRefType getDenseBufferType(Value tensor) {
  return getMemRefTypeWithStaticIdentityLayout(
      cast<TensorType>(tensor.getType()));
}

/// Upstream cannot always infer the layouts of blocks' arguments in nested
/// loops, so branches pass dense buffers. Only `cf.br` has tensors by now.
static void bufferizeBranches(ModuleOp module) {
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

/// Upstream takes a view to be dense if the dense type's strides are dynamic,
/// though they follow from its sizes.
static void copyUnlessDense(memref::CastOp cast) {
  auto from = dyn_cast<MemRefType>(cast.getSource().getType());
  auto to = dyn_cast<MemRefType>(cast.getType());
  if (!from || !to || cast->hasAttr(givenAttrName) ||
      from.getLayout().isIdentity() || !to.getLayout().isIdentity() ||
      ShapedType::isStaticShape(to.getStridesAndOffset().first))
    return;
  Emitter emit(cast);
  replace(cast, copyToNewBuffer(emit, cast.getSource(), to));
}

/// Upstream tells which unit axes a subview drops by their strides, and crashes
/// where steps have changed those. So the steps are taken first.
static void separateRankReduction(memref::SubViewOp view) {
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

template <typename... Ops>
static void canonicalizeOnly(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  (Ops::getCanonicalizationPatterns(patterns, module.getContext()), ...);
  (void)applyOpPatternsGreedily(
      collect<Ops...>(module), std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

/// What was updated in place is still carried through loops, and copied from a
/// view to an equal one.
static void removeLeftovers(ModuleOp module) {
  canonicalizeOnly<ToBufferOp, ToTensorOp, scf::ForOp>(module);
  for (auto copy : collect<memref::CopyOp>(module)) {
    Value from = copy.getSource(), to = copy.getTarget();
    auto fromView = from.getDefiningOp<memref::SubViewOp>();
    auto toView = to.getDefiningOp<memref::SubViewOp>();
    if (from == to ||
        (fromView && toView &&
         OperationEquivalence::isEquivalentTo(
             fromView, toView, OperationEquivalence::Flags::IgnoreLocations)))
      copy->erase();
  }
}

LogicalResult gpurunner::bufferize(ModuleOp module, bool defersFrees) {
  if (failed(insertCopies(module)))
    return failure();
  bufferizeBranches(module);
  for (Operation *op : collectMarkable(module))
    op->setAttr(givenAttrName, UnitAttr::get(module.getContext()));
  SmallVector<Operation *> modules =
      collect<ModuleOp, gpu::GPUModuleOp>(module);
  for (Operation *one : modules)
    if (failed(rewriteOps(one)))
      return failure();
  // A kernel's constant tensors have become globals of the host's.
  importHelpers(module);
  removeLeftovers(module);
  llvm::for_each(collect<memref::CastOp>(module), copyUnlessDense);
  llvm::for_each(collect<memref::SubViewOp>(module), separateRankReduction);

  auto isOurs = [](Operation *op) { return !op->hasAttr(givenAttrName); };
  for (Operation *one : modules)
    freeBuffers(one, {isOurs, defersFrees});
  for (Operation *op : collectMarkable(module))
    op->removeAttr(givenAttrName);

  // A script or a pass of the user's may have left these.
  if (!hasOp<CloneOp, bufferization::DeallocOp>(module))
    return success();
  PassManager passes(module.getContext());
  passes.addPass(createConvertBufferizationToMemRefPass());
  return passes.run(module);
}
