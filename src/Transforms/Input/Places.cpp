// A write in place conflicts with every live tensor of the same root. There are
// two exceptions: an op that reads each element just before it writes it, and a
// write within a slice that a later insertion replaces anyway.

#include "Transforms/Input/Places.h"
#include "Transforms/Input/Liveness.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;

void Storage::assign(Value tensor, const Places &found, bool isWhole) {
  Places &own = places[tensor];
  for (Place place : found) {
    if (!isWhole)
      place.path.push_back(tensor);
    if (llvm::none_of(own, [&](Place &one) { return one.root == place.root; }))
      residents[place.root].push_back(tensor);
    if (!llvm::is_contained(own, place))
      own.push_back(place);
  }
}

void Storage::addRoot(Value tensor, bool isWritable) {
  assign(tensor, {Place{tensor}}, /*isWhole=*/true);
  if (!isWritable)
    readOnly.insert(tensor);
}

void Storage::detach(Value tensor) {
  for (const Place &place : std::exchange(places[tensor], {}))
    llvm::erase(residents[place.root], tensor);
}

bool Storage::hasViews(Value slice) const {
  for (const Place &place : getPlaces(slice))
    for (Value tensor : residents.lookup(place.root))
      for (const Place &other : getPlaces(tensor))
        if (tensor != slice && llvm::is_contained(other.path, slice))
          return true;
  return false;
}

/// Whether the op of `use` replaces every element, and reads none.
static bool isOverwritten(OpOperand &use) {
  Operation *op = use.getOwner();
  // Entries are appended to those that a sparse tensor has.
  if (sparse_tensor::getSparseTensorEncoding(use.get().getType()))
    return false;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.isDpsInit(&use) &&
           !structured.payloadUsesValueFromOperand(&use) &&
           structured.getMatchingIndexingMap(&use).isPermutation();
  if (auto write = dyn_cast<vector::TransferWriteOp>(op))
    return !write.getMask() && !write.isMasked() &&
           llvm::all_of(write.getIndices(), isZeroInteger) &&
           ArrayRef(write.getTransferChunkAccessed()) ==
               write.getShapedType().getShape();
  auto copy = dyn_cast<bufferization::MaterializeInDestinationOp>(op);
  return copy && &use == &copy.getDestMutable();
}

bool Storage::isRead(OpOperand &use) const {
  return !undefined.contains(use.get()) &&
         !isa<tensor::DimOp, tensor::RankOp>(use.getOwner()) &&
         !isOverwritten(use);
}

static bool isSameSlice(Operation *left, Operation *right) {
  return cast<OffsetSizeAndStrideOpInterface>(left).isSameAs(
      cast<OffsetSizeAndStrideOpInterface>(right), isEqualConstantIntOrValue);
}

static bool isSameView(Value left, Value right) {
  auto one = left.getDefiningOp<tensor::ExtractSliceOp>();
  auto other = right.getDefiningOp<tensor::ExtractSliceOp>();
  return left == right || (one && other && left.getType() == right.getType() &&
                           isSameSlice(one, other));
}

static bool isInsertion(Operation *op) {
  return isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op);
}

/// Whether `tensor`, wherever it shares a root with the destination of
/// `insertion`, is within the slice that is replaced.
bool Storage::liesInSlice(Value tensor, Operation *insertion,
                          bool isExactly) const {
  for (const Place &whole : getPlaces(insertion->getOperand(1))) {
    size_t depth = whole.path.size();
    for (const Place &part : getPlaces(tensor)) {
      if (part.root != whole.root)
        continue;
      if (part.path.size() <= depth ||
          (isExactly && part.path.size() != depth + 1) ||
          !std::equal(whole.path.begin(), whole.path.end(), part.path.begin(),
                      isSameView))
        return false;
      auto slice = part.path[depth].getDefiningOp<tensor::ExtractSliceOp>();
      if (!slice || !isSameSlice(slice, insertion))
        return false;
    }
  }
  return true;
}

bool Storage::isInPlaceOrApart(Operation *insertion) const {
  return liesInSlice(insertion->getOperand(0), insertion, /*isExactly=*/true);
}

/// For two operands of one op.
bool Storage::isElementwise(OpOperand &read, OpOperand &write) const {
  Operation *op = write.getOwner();
  if (isInsertion(op))
    return isInPlaceOrApart(op);
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    AffineMap map = structured.getMatchingIndexingMap(&write);
    // The sparsifier clears its output first.
    if (!map.isPermutation() ||
        map != structured.getMatchingIndexingMap(&read) ||
        sparse_tensor::hasAnySparseOperandOrResult(op))
      return false;
  } else if (!isa<bufferization::MaterializeInDestinationOp>(op)) {
    return false;
  }
  for (const Place &one : getPlaces(read.get()))
    for (const Place &other : getPlaces(write.get()))
      if (one.root == other.root &&
          !std::ranges::equal(one.path, other.path, isSameView))
        return false;
  return true;
}

bool Storage::conflicts(OpOperand &use, OpOperand &write) const {
  Operation *user = use.getOwner();
  switch (findTiming(use, write)) {
  case Timing::Before:
    return false;
  case Timing::Together:
    if (&use == &write)
      return false;
    // What a loop, a branch or a callee takes, it may write to.
    if (!isa<DestinationStyleOpInterface>(user) ||
        models.bufferizesToMemoryWrite(use))
      return true;
    return isRead(use) && !isElementwise(use, write);
  case Timing::After:
    if (isInsertion(user) && use.getOperandNumber() == 1 &&
        liesInSlice(write.get(), user, /*isExactly=*/false))
      return false;
    return isRead(use);
  case Timing::Repeatedly:
    return isRead(use);
  }
  llvm_unreachable("all timings are covered");
}

SetVector<Value> Storage::findClobbered(OpOperand &write) {
  // Forgetting these keeps a long chain of updates linear.
  auto isDead = [&](Value tensor) {
    return tensor.getParentBlock() == write.getOwner()->getBlock() &&
           !write.getOwner()->getNumSuccessors() &&
           llvm::all_of(tensor.getUses(), [&](OpOperand &use) {
             return findTiming(use, write) == Timing::Before;
           });
  };
  SetVector<Value> clobbered;
  for (const Place &place : getPlaces(write.get())) {
    llvm::erase_if(residents[place.root], isDead);
    for (Value tensor : residents[place.root])
      if (llvm::any_of(tensor.getUses(),
                       [&](OpOperand &use) { return conflicts(use, write); }))
        clobbered.insert(tensor);
  }
  return clobbered;
}
