// Read-after-write conflict detection for insert-copies. An in-place write
// conflicts with every live tensor of the same root, with two exceptions: an
// elementwise op, and a write within a slice that a later insertion replaces.

#include "Transforms/Input/AliasState.h"
#include "Transforms/Input/Liveness.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;

void AliasState::assign(Value tensor, const AccessPaths &found, bool isWhole) {
  AccessPaths &own = paths[tensor];
  for (AccessPath path : found) {
    if (!isWhole)
      path.views.push_back(tensor);
    if (llvm::none_of(own,
                      [&](AccessPath &one) { return one.root == path.root; }))
      liveTensors[path.root].push_back(tensor);
    if (!llvm::is_contained(own, path))
      own.push_back(path);
  }
}

void AliasState::addRoot(Value tensor, bool isWritable) {
  assign(tensor, {AccessPath{tensor}}, /*isWhole=*/true);
  if (!isWritable)
    readOnly.insert(tensor);
}

void AliasState::detach(Value tensor) {
  for (const AccessPath &path : std::exchange(paths[tensor], {}))
    llvm::erase(liveTensors[path.root], tensor);
}

bool AliasState::hasViews(Value slice) const {
  for (const AccessPath &path : getPaths(slice))
    for (Value tensor : liveTensors.lookup(path.root))
      for (const AccessPath &other : getPaths(tensor))
        if (tensor != slice && llvm::is_contained(other.views, slice))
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

bool AliasState::isRead(OpOperand &use) const {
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
bool AliasState::liesInSlice(Value tensor, Operation *insertion,
                             bool isExactly) const {
  for (const AccessPath &whole : getPaths(insertion->getOperand(1))) {
    size_t depth = whole.views.size();
    for (const AccessPath &part : getPaths(tensor)) {
      if (part.root != whole.root)
        continue;
      if (part.views.size() <= depth ||
          (isExactly && part.views.size() != depth + 1) ||
          !std::equal(whole.views.begin(), whole.views.end(),
                      part.views.begin(), isSameView))
        return false;
      auto slice = part.views[depth].getDefiningOp<tensor::ExtractSliceOp>();
      if (!slice || !isSameSlice(slice, insertion))
        return false;
    }
  }
  return true;
}

bool AliasState::isInPlaceOrDisjoint(Operation *insertion) const {
  return liesInSlice(insertion->getOperand(0), insertion, /*isExactly=*/true);
}

/// Whether the op of both operands reads each element just before writing it.
bool AliasState::isElementwise(OpOperand &read, OpOperand &write) const {
  Operation *op = write.getOwner();
  if (isInsertion(op))
    return isInPlaceOrDisjoint(op);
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
  for (const AccessPath &one : getPaths(read.get()))
    for (const AccessPath &other : getPaths(write.get()))
      if (one.root == other.root &&
          !std::ranges::equal(one.views, other.views, isSameView))
        return false;
  return true;
}

bool AliasState::conflicts(OpOperand &use, OpOperand &write) const {
  Operation *user = use.getOwner();
  switch (findUseOrder(use, write)) {
  case UseOrder::Before:
    return false;
  case UseOrder::Together:
    if (&use == &write)
      return false;
    // A loop, a branch or a callee may write to any of its operands.
    if (!isa<DestinationStyleOpInterface>(user) ||
        models.bufferizesToMemoryWrite(use))
      return true;
    return isRead(use) && !isElementwise(use, write);
  case UseOrder::After:
    if (isInsertion(user) && use.getOperandNumber() == 1 &&
        liesInSlice(write.get(), user, /*isExactly=*/false))
      return false;
    return isRead(use);
  case UseOrder::Repeatedly:
    return isRead(use);
  }
  llvm_unreachable("all timings are covered");
}

SetVector<Value> AliasState::findClobbered(OpOperand &write) {
  // Pruning dead tensors keeps a long chain of updates linear in time.
  auto isDead = [&](Value tensor) {
    return tensor.getParentBlock() == write.getOwner()->getBlock() &&
           !write.getOwner()->getNumSuccessors() &&
           llvm::all_of(tensor.getUses(), [&](OpOperand &use) {
             return findUseOrder(use, write) == UseOrder::Before;
           });
  };
  SetVector<Value> clobbered;
  for (const AccessPath &path : getPaths(write.get())) {
    llvm::erase_if(liveTensors[path.root], isDead);
    for (Value tensor : liveTensors[path.root]) {
      auto isConflict = [&](OpOperand &use) {
        return use.get() == tensor && conflicts(use, write);
      };
      // A tensor.empty may have a use in each layer of a model. None reads it.
      if (undefined.contains(tensor)
              ? llvm::any_of(write.getOwner()->getOpOperands(), isConflict)
              : llvm::any_of(tensor.getUses(), isConflict))
        clobbered.insert(tensor);
    }
  }
  return clobbered;
}
