// Copies tensors so that every op can then write its result in place.
// Upstream's analysis misses aliases through switches, calls, loops and
// kernels, and takes cubic time; this one copies wherever it has no proof.
//
// It is destructive-update analysis by liveness, in one pass over each
// function. No fixed point is needed, because what a loop or a branch passes on
// is moved: the operand must be writable and dead, or else a copy is passed.
// So a block argument is a buffer that no other tensor has.

#include "Transforms/Input/Liveness.h"
#include "Transforms/Input/Passes.h"
#include "Transforms/Input/Places.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace gpurunner;

namespace {
class CopyInserter {
public:
  CopyInserter() : models(options), storage(models) {}
  void visit(FunctionOpInterface function);

  bool hasFailed = false;

private:
  void visit(Region &region);
  void visit(Operation *op);
  void visitPlain(Operation *op);
  void visitBranch(Operation *branch);
  void visitCall(func::CallOp call);
  void visitLoop(Operation *loop);
  bool visitYield(Block &body);
  void visitParallelInsertion(tensor::ParallelInsertSliceOp insertion);
  void placeResult(OpResult result);
  void placeResults(func::CallOp call, func::FuncOp callee);

  bool anyRoot(Value tensor, function_ref<bool(Value)> holds);
  bool mayWriteInPlace(OpOperand &write);
  void makeWritable(OpOperand &write);
  void expose(OpOperand &use, Operation *reader);
  Value buildCopy(OpBuilder builder, Value tensor, bool needsContents);
  void passCopy(OpOperand &use, Operation *before = nullptr);
  BufferizableOpInterface findModel(Operation *op);

  BufferizationOptions options;
  BufferizationState state;
  AnalysisState models;
  Storage storage;
  SymbolTableCollection symbols;
  DenseSet<Operation *> entered, finished;
};
} // namespace

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static SmallVector<Value> getTensors(ValueRange values) {
  return llvm::filter_to_vector(values, isTensor);
}

static SmallVector<OpOperand *> getTensorOperands(Operation *op) {
  return llvm::filter_to_vector(
      llvm::make_pointer_range(op->getOpOperands()),
      [](OpOperand *operand) { return isTensor(operand->get()); });
}

bool gpurunner::isEmptyTensor(Value tensor) {
  auto allocation = tensor.getDefiningOp<AllocTensorOp>();
  return allocation ? !allocation.getCopy()
                    : tensor.getDefiningOp<tensor::EmptyOp>() != nullptr;
}

static bool isSparse(Value tensor) {
  return sparse_tensor::getSparseTensorEncoding(tensor.getType()) != nullptr;
}

bool CopyInserter::anyRoot(Value tensor, function_ref<bool(Value)> holds) {
  return llvm::any_of(storage.getPlaces(tensor),
                      [&](const Place &place) { return holds(place.root); });
}

Value CopyInserter::buildCopy(OpBuilder builder, Value tensor,
                              bool needsContents) {
  FailureOr<Value> copy = allocateTensorForShapedValue(
      builder, builder.getInsertionPoint()->getLoc(), tensor, options, state,
      needsContents && !isEmptyTensor(tensor));
  hasFailed |= failed(copy);
  if (failed(copy))
    return tensor;
  storage.addRoot(*copy, /*isWritable=*/true);
  return *copy;
}

void CopyInserter::passCopy(OpOperand &use, Operation *before) {
  use.set(buildCopy(OpBuilder(before ? before : use.getOwner()), use.get(),
                    storage.isRead(use)));
}

/// Upstream's description of what `op` writes and aliases, or null. Those
/// descriptions do not cover what flows through the arguments of regions.
BufferizableOpInterface CopyInserter::findModel(Operation *op) {
  for (Region &region : op->getRegions())
    if (llvm::any_of(region.getArguments(), isTensor))
      return nullptr;
  return options.dynCastBufferizableOp(op);
}

/// Whether only one thread at a time runs `op` for each definition of `root`.
static bool isSequentialFor(Operation *op, Value root) {
  for (; !op->getParentRegion()->isAncestor(root.getParentRegion());
       op = op->getParentOp())
    if (!isSelection(op->getParentOp()) &&
        !isa<scf::ForOp, scf::WhileOp>(op->getParentOp()))
      return false;
  return true;
}

/// If only slices are in the way, this copies those, which are smaller.
bool CopyInserter::mayWriteInPlace(OpOperand &write) {
  if (anyRoot(write.get(), [&](Value root) {
        return storage.readOnly.contains(root) ||
               !isSequentialFor(write.getOwner(), root);
      }))
    return false;
  SetVector<Value> clobbered = storage.findClobbered(write);
  if (clobbered.empty())
    return true;
  auto isSmaller = [&](Value tensor) {
    return tensor.getDefiningOp<tensor::ExtractSliceOp>() &&
           !isSparse(tensor) && !storage.hasViews(tensor) &&
           llvm::all_of(storage.getPlaces(write.get()),
                        [](const Place &place) { return place.path.empty(); });
  };
  if (!llvm::all_of(clobbered, isSmaller))
    return false;
  for (Value slice : clobbered) {
    Value copy = buildCopy(OpBuilder(slice.getDefiningOp()->getNextNode()),
                           slice, /*needsContents=*/true);
    slice.replaceAllUsesExcept(copy, copy.getDefiningOp());
    storage.detach(slice);
  }
  return true;
}

/// Whether the buffer of `root` is one that the program has said is not its
/// own.
static bool isOthers(Value root) {
  auto argument = dyn_cast<BlockArgument>(root);
  if (!argument)
    return isa<ToTensorOp>(root.getDefiningOp());
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return function && argument.getOwner()->isEntryBlock() &&
         function.getArgAttr(argument.getArgNumber(),
                             BufferizationDialect::kWritableAttrName);
}

void CopyInserter::makeWritable(OpOperand &write) {
  Operation *op = write.getOwner();
  if (!mayWriteInPlace(write)) {
    if (isa<MaterializeInDestinationOp>(op) && anyRoot(write.get(), isOthers)) {
      op->emitError("the destination cannot be written in place, because it "
                    "is read-only or its old value is used later; an argument "
                    "needs {bufferization.writable = true}");
      hasFailed = true;
    }
    passCopy(write);
  }
  for (const Place &place : storage.getPlaces(write.get())) {
    storage.written.insert(place.root);
    if (repeatsFor(op, place.root))
      storage.rewritten.insert(place.root);
  }
}

/// From `reader` on, the buffer may be read at any time. Later writes will see
/// that, but those of a loop's next trip have been allowed already.
void CopyInserter::expose(OpOperand &use, Operation *reader) {
  if (anyRoot(use.get(),
              [&](Value root) { return storage.rewritten.contains(root); }))
    passCopy(use, reader);
  for (const Place &place : storage.getPlaces(use.get())) {
    storage.readOnly.insert(place.root);
    storage.exposed.insert(place.root);
  }
}

/// Whether `op` gives a memref, a token or a handle, through which it may go on
/// reading its tensors.
static bool keepsReading(Operation *op) {
  return !llvm::all_of(op->getResultTypes(),
                       llvm::IsaPred<TensorType, IntegerType, IndexType,
                                     FloatType, ComplexType, VectorType>);
}

void CopyInserter::placeResult(OpResult result) {
  Operation *op = result.getOwner();
  BufferizableOpInterface model = findModel(op);
  SmallVector<OpOperand *> sources;
  auto convert = dyn_cast<sparse_tensor::ConvertOp>(op);
  // Between like formats, a conversion gives its operand.
  if (!model || (convert && isSparse(result) == isSparse(convert.getSource())))
    sources = getTensorOperands(op);
  else
    for (AliasingOpOperand source : models.getAliasingOpOperands(result))
      sources.push_back(source.opOperand);

  for (OpOperand *source : sources)
    storage.assign(result, storage.getPlaces(source->get()),
                   isSelection(op) ||
                       isa<tensor::CastOp, arith::SelectOp>(op) ||
                       (model && models.bufferizesToMemoryWrite(*source)));
  if (sources.empty() || (!model && op->getNumRegions()))
    storage.addRoot(result, model && model.isWritable(result, models));
  bool isViewOfUndefined =
      isa<tensor::ExtractSliceOp, tensor::CastOp, tensor::CollapseShapeOp,
          tensor::ExpandShapeOp>(op) &&
      storage.undefined.contains(op->getOperand(0));
  // An empty sparse tensor holds zeros.
  if (isViewOfUndefined || (isEmptyTensor(result) && !isSparse(result)))
    storage.undefined.insert(result);
}

void CopyInserter::visitPlain(Operation *op) {
  bool isModelled = findModel(op) != nullptr;
  bool givesTensors = llvm::any_of(op->getResults(), isTensor);
  for (OpOperand *operand : getTensorOperands(op))
    if (isModelled ? models.bufferizesToMemoryWrite(*operand) : givesTensors)
      makeWritable(*operand);
  for (Region &region : op->getRegions()) {
    for (Value argument : getTensors(region.getArguments()))
      storage.addRoot(argument, /*isWritable=*/false);
    visit(region);
  }

  bool isKept = keepsReading(op) && !isSelection(op);
  // The buffers that a sparse tensor is assembled of are not its to change.
  if (isKept || isa<sparse_tensor::AssembleOp>(op))
    for (OpOperand *operand : getTensorOperands(op))
      expose(*operand, op);
  if (isKept || (givesTensors && !isModelled))
    visitUsedValuesDefinedAbove(op->getRegions(),
                                [&](OpOperand *use) { expose(*use, op); });
  for (Value result : getTensors(op->getResults()))
    placeResult(cast<OpResult>(result));
}

/// Only a buffer that the region made is moved, so that one which comes from
/// outside has all its tensors in sight.
void CopyInserter::visitBranch(Operation *branch) {
  Region *region = branch->getParentRegion();
  auto isForeign = [&](Value root) {
    return !region->isAncestor(root.getParentRegion()) ||
           llvm::is_contained(region->getArguments(), root) ||
           storage.rewritten.contains(root);
  };
  SmallVector<OpOperand *> operands = getTensorOperands(branch);
  for (OpOperand *operand : operands)
    if (anyRoot(operand->get(), isForeign) || !mayWriteInPlace(*operand))
      passCopy(*operand);
  for (OpOperand *operand : operands)
    for (const Place &place : storage.getPlaces(operand->get()))
      storage.readOnly.insert(place.root);
}

/// Moves what `body` yields to the next trip. Returns whether each buffer is
/// new or keeps its position.
bool CopyInserter::visitYield(Block &body) {
  SmallVector<Value> arguments = getTensors(body.getArguments());
  auto isForeign = [&](Value root) {
    return !body.getParent()->isAncestor(root.getParentRegion()) ||
           root.getDefiningOp<ToTensorOp>();
  };
  bool isStraight = true;
  for (auto [i, operand] :
       llvm::enumerate(getTensorOperands(body.getTerminator()))) {
    if (anyRoot(operand->get(), isForeign) || !mayWriteInPlace(*operand))
      passCopy(*operand);
    for (const Place &place : storage.getPlaces(operand->get()))
      isStraight &= !llvm::is_contained(arguments, place.root) ||
                    (i < arguments.size() && place == Place{arguments[i]});
  }
  return isStraight;
}

void CopyInserter::visitLoop(Operation *loop) {
  SmallVector<OpOperand *> inits = getTensorOperands(loop);
  for (OpOperand *init : inits)
    makeWritable(*init);
  // While the loop runs, its arguments alone stand for those buffers.
  SetVector<Value> lent;
  for (OpOperand *init : inits)
    for (const Place &place : storage.getPlaces(init->get()))
      lent.insert(place.root);
  storage.readOnly.insert_range(lent);

  bool isStraight = true, isExposed = false;
  for (Region &region : loop->getRegions()) {
    SmallVector<Value> arguments = getTensors(region.getArguments());
    auto forall = dyn_cast<scf::ForallOp>(loop);
    for (Value argument : arguments)
      storage.addRoot(
          argument,
          !forall ||
              !forall.getCombiningOps(cast<BlockArgument>(argument)).empty());
    visit(region);
    isStraight &= visitYield(region.front());
    isExposed |= llvm::any_of(
        arguments, [&](Value one) { return storage.exposed.contains(one); });
  }
  for (Value root : lent) {
    if (isExposed)
      storage.exposed.insert(root);
    if (!storage.exposed.contains(root))
      storage.readOnly.erase(root);
  }

  for (auto [i, result] : llvm::enumerate(getTensors(loop->getResults()))) {
    for (auto [j, init] : llvm::enumerate(inits))
      if (!isStraight || i == j)
        storage.assign(result, storage.getPlaces(init->get()), isStraight);
    if (i >= inits.size())
      storage.addRoot(result, /*isWritable=*/true);
  }
}

/// The destination is shared by all threads, so it is the source that gives
/// way.
void CopyInserter::visitParallelInsertion(
    tensor::ParallelInsertSliceOp insertion) {
  auto isOtherOutput = [&](Value root) {
    return root != insertion.getDest() &&
           root.getParentBlock() == insertion.getDest().getParentBlock() &&
           isa<BlockArgument>(root);
  };
  if (!storage.isInPlaceOrApart(insertion) ||
      anyRoot(insertion.getSource(), isOtherOutput))
    passCopy(insertion.getSourceMutable(), insertion->getParentOp());
}

/// The places of the callee's results, as its caller sees them.
void CopyInserter::placeResults(func::CallOp call, func::FuncOp callee) {
  DenseMap<Value, Value> roots;
  for (auto exit : callee.getOps<func::ReturnOp>()) {
    for (auto [result, given] :
         llvm::zip_equal(call.getResults(), exit.getOperands())) {
      for (const Place &place : storage.getPlaces(given)) {
        auto argument = dyn_cast<BlockArgument>(place.root);
        if (argument && argument.getOwner() == &callee.front()) {
          storage.assign(
              result,
              storage.getPlaces(call.getOperand(argument.getArgNumber())),
              place.path.empty());
          continue;
        }
        Value root = roots.try_emplace(place.root, result).first->second;
        storage.assign(result, {Place{root}}, place.path.empty());
        // Each call may give the same memref.
        if (storage.readOnly.contains(place.root) ||
            place.root.getDefiningOp<ToTensorOp>())
          storage.readOnly.insert(root);
      }
    }
  }
}

void CopyInserter::visitCall(func::CallOp call) {
  auto callee =
      symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  visit(cast<FunctionOpInterface>(*callee));
  // A function is not finished yet if this call closes a cycle.
  bool isKnown = finished.contains(callee);
  for (OpOperand *operand : getTensorOperands(call)) {
    unsigned position = operand->getOperandNumber();
    auto access = callee.getArgAttrOfType<StringAttr>(
        position, BufferizationDialect::kBufferAccessAttrName);
    if (callee.isExternal() ? access && access.getValue().contains("write")
                            : !isKnown || storage.written.contains(
                                              callee.getArgument(position)))
      makeWritable(*operand);
  }
  for (OpOperand *operand : getTensorOperands(call))
    if (callee.isExternal()
            ? keepsReading(call)
            : !isKnown || storage.exposed.contains(
                              callee.getArgument(operand->getOperandNumber())))
      expose(*operand, call);

  if (isKnown)
    placeResults(call, callee);
  for (Value result : getTensors(call.getResults())) {
    if (!storage.getPlaces(result).empty())
      continue;
    storage.addRoot(result, /*isWritable=*/false);
    for (OpOperand *operand : getTensorOperands(call))
      storage.assign(result, storage.getPlaces(operand->get()),
                     /*isWhole=*/false);
  }
}

void CopyInserter::visit(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    visitCall(call);
  else if (isa<scf::ForOp, scf::WhileOp, scf::ForallOp>(op))
    visitLoop(op);
  else if (auto insertion = dyn_cast<tensor::ParallelInsertSliceOp>(op))
    visitParallelInsertion(insertion);
  else if (op->getNumSuccessors())
    visitBranch(op);
  else
    visitPlain(op);
}

void CopyInserter::visit(Region &region) {
  if (region.empty())
    return;
  for (Block *block : llvm::ReversePostOrderTraversal<Region *>(&region)) {
    if (!block->isEntryBlock())
      for (Value argument : getTensors(block->getArguments()))
        storage.addRoot(argument, /*isWritable=*/true);
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(*block)))
      visit(op);
  }
}

void CopyInserter::visit(FunctionOpInterface function) {
  if (function.isExternal() || !entered.insert(function).second)
    return;
  for (auto [i, argument] : llvm::enumerate(
           function.getArguments().take_front(function.getNumArguments()))) {
    auto isWritable = function.getArgAttrOfType<BoolAttr>(
        i, BufferizationDialect::kWritableAttrName);
    if (isTensor(argument))
      storage.addRoot(argument, isa<func::FuncOp>(*function) &&
                                    (!isWritable || isWritable.getValue()));
  }
  visit(function.getFunctionBody());
  finished.insert(function);
}

static LogicalResult insertCopies(ModuleOp module) {
  normalizeBranches(module);
  CopyInserter inserter;
  module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    inserter.visit(function);
    return WalkResult::skip();
  });
  return failure(inserter.hasFailed);
}

namespace gpurunner {
#define GEN_PASS_DEF_INSERTCOPIES
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(InsertCopies, insertCopies(getOperation()))
} // namespace gpurunner
