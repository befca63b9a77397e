// The steps of MLIR's sparsifier, up to buffers. Storage is generated as plain
// memrefs, so no support library is needed but for files.

#include "Sparse/Sparse.h"
#include "Input/Steps.h"
#include "Lowering/Emitter.h"
#include "Lowering/Escapes.h"
#include "Lowering/Passes.h"
#include "Sparse/Densify.h"
#include "Sparse/Offload.h"
#include "Sparse/Workarounds.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/SparseTensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace gpurunner;

static bool hasSparseTensor(TypeRange types) {
  return llvm::any_of(types, sparse_tensor::getSparseTensorEncoding);
}

static bool usesSparseTensors(ModuleOp module) {
  if (!module.getContext()
           ->getLoadedDialect<sparse_tensor::SparseTensorDialect>())
    return false;
  return findOp(module, [](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    return isa_and_present<sparse_tensor::SparseTensorDialect>(
               op->getDialect()) ||
           sparse_tensor::hasAnySparseOperandOrResult(op) ||
           (function && hasSparseTensor(function.getArgumentTypes()));
  });
}

static LogicalResult checkEntry(ModuleOp module, StringRef name) {
  auto entry = module.lookupSymbol<func::FuncOp>(name);
  if (entry && (hasSparseTensor(entry.getArgumentTypes()) ||
                hasSparseTensor(entry.getResultTypes())))
    return entry.emitError(
        "the entry point cannot take or return a sparse tensor; pass a dense "
        "one, and use sparse_tensor.convert");
  return success();
}

/// The sparsifier takes only generic ops, and fuses a product with the op that
/// samples it.
static LogicalResult generalize(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  auto isSparseOp = [](Operation *op) {
    return isa<linalg::LinalgOp>(op) &&
           sparse_tensor::hasAnySparseOperandOrResult(op);
  };
  for (auto op : collect<linalg::LinalgOp>(module)) {
    rewriter.setInsertionPoint(op);
    if (isSparseOp(op) || (linalg::isaContractionOpInterface(op) &&
                           llvm::any_of(op->getUsers(), isSparseOp)))
      (void)linalg::generalizeNamedOp(rewriter, op);
  }
  return success();
}

/// A sparse output that the op replaces must start without entries, and filling
/// one with zeros gives just that.
static void emptyOutput(linalg::GenericOp op) {
  if (op.getNumResults() != 1 || !hasSparseTensor(op.getResultTypes()))
    return;
  OpOperand *output = op.getDpsInitOperand(0);
  if (op.payloadUsesValueFromOperand(output) ||
      !op.getMatchingIndexingMap(output).isPermutation())
    return;
  Emitter emit(op);
  if (!isEmptyTensor(output->get()))
    output->set(tensor::EmptyOp::create(
        emit, output->get().getType(),
        tensor::createDynamicDimValues(emit, op.getLoc(), output->get())));
  Value element = op.getBlock()->getTerminator()->getOperand(0);
  if (auto argument = dyn_cast<BlockArgument>(element);
      argument && argument.getOwner() == op.getBlock())
    element = op.getMatchingOpOperand(argument)->get();
  if (matchPattern(element, m_Zero()) ||
      matchPattern(element, m_PosZeroFloat()))
    replace(op, output->get());
}

static LogicalResult densifyUnproved(ModuleOp module, SparseMode mode) {
  // The sparsifier will see the bodies folded.
  SmallVector<Operation *> bodies;
  for (linalg::GenericOp op : findSparseOps(module))
    llvm::append_range(bodies, llvm::make_pointer_range(*op.getBlock()));
  (void)applyOpPatternsGreedily(
      bodies, FrozenRewritePatternSet(),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
  llvm::for_each(findSparseOps(module), emptyOutput);
  for (linalg::GenericOp op : findSparseOps(module)) {
    if (maySkipZeros(op))
      continue;
    if (mode != SparseMode::Host)
      warnOfHost(op.getLoc(), "it cannot skip zeros, and so works on "
                              "dense copies");
    densify(op);
  }
  return success();
}

/// The sparsifier's loops work on the buffers of dense tensors, without saying
/// which of those they write to.
static LogicalResult describeBufferUses(ModuleOp module) {
  SymbolTableCollection symbols;
  auto mayBeWritten = [](Value buffer) {
    return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
      return isFoldBarrier(user) || isa<bufferization::ToTensorOp>(user) ||
             hasEffect<MemoryEffects::Write>(user, buffer);
    });
  };
  for (auto op : collect<bufferization::ToBufferOp>(module))
    if (llvm::none_of(traceBuffer(op.getResult(), symbols).aliases,
                      mayBeWritten))
      op.setReadOnly(true);
  for (auto op : collect<bufferization::ToTensorOp>(module))
    if (!op.getRestrict())
      op.setWritable(true);
  return success();
}

/// What the sparsifier has turned down works on dense copies too, unless it
/// tells entries from zeros.
static LogicalResult densifyTheRest(ModuleOp module) {
  for (linalg::GenericOp op : findSparseOps(module))
    if (!hasSemiringOps(op))
      densify(op);
  return checkEach(module, [](Operation *op) -> LogicalResult {
    if (op->getName().getDialectNamespace() != "linalg" ||
        !sparse_tensor::hasAnySparseOperandOrResult(op))
      return success();
    return op->emitError(
        "MLIR's sparsifier cannot make loops of this op; convert an "
        "operand to another format, or to a dense tensor");
  });
}

/// What is left by now must be an op that upstream has storage code for.
static LogicalResult checkAllStored(ModuleOp module) {
  return checkEach(module, [](Operation *op) -> LogicalResult {
    bool isSlice = isa<tensor::ExtractSliceOp>(op) &&
                   hasSparseTensor(op->getResultTypes());
    if (isSlice || !sparse_tensor::hasAnySparseOperand(op) ||
        isa<tensor::CastOp, tensor::DimOp, tensor::InsertOp>(op) ||
        !llvm::is_contained({"arith", "math", "tensor", "vector"},
                            op->getName().getDialectNamespace()))
      return success();
    return op->emitError() << "MLIR's sparsifier lacks '" << op->getName()
                           << "'; use sparse_tensor.convert, and do this on a "
                              "dense tensor";
  });
}

static void populateSparsePipeline(OpPassManager &passes, SparseMode mode) {
  auto addToFunctions = [&](std::unique_ptr<Pass> pass) {
    passes.addNestedPass<func::FuncOp>(std::move(pass));
  };
  addStep(passes, "generalize", generalize);
  addStep(passes, "densify-unproved",
          [=](ModuleOp module) { return densifyUnproved(module, mode); });
  addStep(passes, "rewrite-before-sparsifying", rewriteBeforeSparsifying);
  addToFunctions(bufferization::createEmptyTensorToAllocTensorPass());
  // The steps from here on write to sparse tensors in place.
  addStep(passes, "insert-copies", insertCopies);
  addStep(passes, "copy-by-levels", copyByLevels);

  if (mode == SparseMode::Library)
    addStep(passes, "call-sparse-library", callSparseLibrary);
  addStep(passes, "turn-indices-into-inputs", turnIndicesIntoInputs);
  passes.addPass(createSparseReinterpretMapPass(ReinterpretMapScope::kAll));
  addStep(passes, "restore-indices", restoreIndices);
  if (mode == SparseMode::Kernels)
    addStep(passes, "sparsify-in-parallel", sparsifyInParallel);
  addStep(passes, "sparsify-on-host", sparsifyOnHost);
  addStep(passes, "densify-the-rest", densifyTheRest);

  // The program itself may iterate over sparse tensors.
  addToFunctions(createSparseSpaceCollapsePass());
  addToFunctions(createLowerSparseIterationToSCFPass());
  addToFunctions(createStageSparseOperationsPass());
  passes.addPass(createLowerSparseOpsToForeachPass(/*enableRT=*/false,
                                                   /*enableConvert=*/true));
  passes.addPass(
      createSparseReinterpretMapPass(ReinterpretMapScope::kExceptGeneric));
  addToFunctions(createLowerForeachToSCFPass());
  addStep(passes, "check-all-stored", checkAllStored);
  passes.addPass(createSparseTensorCodegenPass(
      /*createSparseDeallocs=*/true, /*enableBufferInitialization=*/false));
  addStep(passes, "free-workspaces-in-scope", freeWorkspacesInScope);
  passes.addPass(
      createSparseBufferRewritePass(/*enableBufferInitialization=*/false));
  passes.addPass(createStorageSpecifierToLLVMPass());
  addStep(passes, "describe-buffer-uses", describeBufferUses);
}

LogicalResult gpurunner::lowerSparseTensors(ModuleOp module,
                                            const CompileOptions &options) {
  if (!usesSparseTensors(module))
    return success();
  MLIRContext *context = module.getContext();
  DialectRegistry registry;
  sparse_tensor::registerBufferizableOpInterfaceExternalModels(registry);
  context->appendDialectRegistry(registry);

  if (failed(checkEntry(module, options.entry)))
    return failure();
  PassManager passes(context);
  passes.enableVerifier(false);
  populateSparsePipeline(passes, options.input.sparse);
  return passes.run(module);
}
