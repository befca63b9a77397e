// The steps of MLIR's sparsifier, up to buffers. Storage is generated as plain
// memrefs, so no support library is needed but for files.

#include "Sparse/Sparse.h"
#include "Frontend/Sites.h"
#include "Lowering/Passes.h"
#include "Lowering/Search.h"
#include "Sparse/Offload.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/SparseTensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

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

/// Upstream folds a conversion into the op that gives its operand, whose output
/// is then an empty tensor of the new type. A dense one lacks the zeros that a
/// sum starts from, and not every op on dense tensors can fill a sparse one.
static bool survivesFolding(sparse_tensor::ConvertOp convert) {
  Value source = convert.getSource();
  if (hasSparseTensor(convert.getType())) {
    Operation *producer = source.getDefiningOp();
    return !producer || sparse_tensor::hasAnySparseOperandOrResult(producer);
  }
  while (auto earlier = source.getDefiningOp<sparse_tensor::ConvertOp>())
    source = earlier.getSource();
  auto producer = source.getDefiningOp<linalg::GenericOp>();
  return !producer ||
         !producer.payloadUsesValueFromOperand(producer.getDpsInitOperand(0));
}

static LogicalResult rewriteBeforeSparsifying(ModuleOp module) {
  // A second use of the operand prevents the fold.
  SmallVector<Operation *> uses;
  for (auto convert : collect<sparse_tensor::ConvertOp>(module)) {
    if (survivesFolding(convert))
      continue;
    OpBuilder builder(convert);
    builder.setInsertionPointAfter(convert);
    uses.push_back(bufferization::DeallocTensorOp::create(
        builder, convert.getLoc(), convert.getSource()));
  }
  RewritePatternSet patterns(module.getContext());
  populatePreSparsificationRewriting(patterns);
  (void)applyPatternsGreedily(module, std::move(patterns));
  for (Operation *use : uses)
    use->erase();
  return success();
}

/// Makes the copies that let every later step write its result in place.
static LogicalResult insertCopies(ModuleOp module) {
  bufferization::BufferizationState state;
  return bufferization::insertTensorCopies(
      module, getBufferizationOptionsForSparsification(/*analysisOnly=*/false),
      state);
}

static LogicalResult bufferizeDenseTensors(ModuleOp module) {
  bufferization::BufferizationState state;
  if (failed(bufferization::bufferizeModuleOp(
          module,
          getBufferizationOptionsForSparsification(/*analysisOnly=*/false),
          state)))
    return failure();
  bufferization::removeBufferizationAttributesInModule(module);
  return success();
}

/// Removes what is left between tensors and buffers. The canonicalizer would
/// also drop the program's waits.
static LogicalResult foldCasts(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  for (RegisteredOperationName name :
       module.getContext()->getRegisteredOperations())
    if (llvm::is_contained({"bufferization", "tensor"},
                           name.getDialectNamespace()))
      name.getCanonicalizationPatterns(patterns, module.getContext());
  (void)applyPatternsGreedily(module, std::move(patterns));
  return success();
}

static LogicalResult checkAllSparsified(ModuleOp module) {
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
  addToFunctions(createLinalgGeneralizeNamedOpsPass());
  // A product that has taken in a constant or a producer is not the library's.
  if (mode != SparseMode::Library)
    addToFunctions(createLinalgElementwiseOpFusionPass());
  addStep(passes, "rewrite-before-sparsifying", rewriteBeforeSparsifying);
  addToFunctions(bufferization::createEmptyTensorToAllocTensorPass());
  addStep(passes, "insert-copies", insertCopies);

  if (mode == SparseMode::Library)
    addStep(passes, "call-sparse-library", callSparseLibrary);
  passes.addPass(createSparseReinterpretMapPass(ReinterpretMapScope::kAll));
  if (mode == SparseMode::Kernels)
    addStep(passes, "sparsify-in-parallel", sparsifyInParallel);
  addStep(passes, "sparsify-on-host", sparsifyOnHost);
  addStep(passes, "check-all-sparsified", checkAllSparsified);

  // The program itself may iterate over sparse tensors.
  addToFunctions(createSparseSpaceCollapsePass());
  addToFunctions(createLowerSparseIterationToSCFPass());
  addToFunctions(createStageSparseOperationsPass());
  passes.addPass(createLowerSparseOpsToForeachPass(/*enableRT=*/false,
                                                   /*enableConvert=*/true));
  passes.addPass(
      createSparseReinterpretMapPass(ReinterpretMapScope::kExceptGeneric));
  addToFunctions(createLowerForeachToSCFPass());
  passes.addPass(createLoopInvariantCodeMotionPass());
  addStep(passes, "check-all-stored", checkAllStored);
  passes.addPass(createSparseTensorCodegenPass(
      /*createSparseDeallocs=*/true, /*enableBufferInitialization=*/false));
  passes.addPass(
      createSparseBufferRewritePass(/*enableBufferInitialization=*/false));

  addStep(passes, "bufferize-dense-tensors", bufferizeDenseTensors);
  passes.addPass(createStorageSpecifierToLLVMPass());
  addStep(passes, "fold-casts", foldCasts);
  if (mode == SparseMode::Kernels) {
    // A kernel is to take the sizes that it needs, and not their whole struct.
    passes.addPass(createLoopInvariantCodeMotionPass());
    addStep(passes, "launch-sparse-loops", launchSparseLoops);
  }
}

Status gpurunner::lowerSparseTensors(ModuleOp module,
                                     const CompileOptions &options,
                                     std::vector<Site> &sites,
                                     std::vector<Diagnostic> &warnings) {
  if (!usesSparseTensors(module))
    return {};
  MLIRContext *context = module.getContext();
  DialectRegistry registry;
  sparse_tensor::registerBufferizableOpInterfaceExternalModels(registry);
  context->appendDialectRegistry(registry);

  DiagnosticCollector diagnostics(context, sites, warnings);
  GPURUNNER_TRY(diagnostics.check(checkEntry(module, options.entry)));
  PassManager passes(context);
  passes.enableVerifier(false);
  populateSparsePipeline(passes, options.input.sparse);
  return diagnostics.check(passes.run(module));
}
