// Alias analysis of tensors: which buffer each will occupy after bufferization.

#ifndef GPURUNNER_TRANSFORMS_INPUT_ALIASSTATE_H
#define GPURUNNER_TRANSFORMS_INPUT_ALIASSTATE_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "llvm/ADT/SetVector.h"

namespace gpurunner {

/// An abstract location: a buffer, and a chain of views into it.
struct AccessPath {
  bool operator==(const AccessPath &) const = default;

  /// The tensor that introduces the buffer.
  mlir::Value root;
  /// Outermost first. Any view but a `tensor.extract_slice` is known only to
  /// lie within its source.
  llvm::SmallVector<mlir::Value, 2> views;
};

using AccessPaths = llvm::SmallVector<AccessPath, 1>;

/// The points-to sets of the tensors visited so far, and the state of their
/// roots. A tensor is either exactly at one of its paths, or in a buffer that
/// only tensors with that path can alias.
class AliasState {
public:
  explicit AliasState(const mlir::bufferization::AnalysisState &models)
      : models(models) {}

  AccessPaths getPaths(mlir::Value tensor) const {
    return paths.lookup(tensor);
  }
  /// Adds `found` to the paths of `tensor`, as views of them unless `isWhole`.
  void assign(mlir::Value tensor, const AccessPaths &found, bool isWhole);
  void addRoot(mlir::Value tensor, bool isWritable);
  /// Forgets `tensor`, all of whose uses now get a copy.
  void detach(mlir::Value tensor);
  /// Whether another tensor is a view of `slice`.
  bool hasViews(mlir::Value slice) const;

  /// Whether `use` may read the contents of its tensor.
  bool isRead(mlir::OpOperand &use) const;
  /// The tensors that would be read after `write` has changed their buffer.
  llvm::SetVector<mlir::Value> findClobbered(mlir::OpOperand &write);
  /// Whether the source of `insertion` either is the destination slice already,
  /// or does not alias the destination.
  bool isInPlaceOrDisjoint(mlir::Operation *insertion) const;

  /// Roots that must not be written, such as constants and escaped buffers.
  llvm::DenseSet<mlir::Value> readOnly;
  /// The read-only roots that may be read through an untracked reference.
  llvm::DenseSet<mlir::Value> escaped;
  /// Roots that are written in place, and those of them written in a loop that
  /// they are defined outside of.
  llvm::DenseSet<mlir::Value> written, writtenInLoop;
  /// Tensors with no contents yet.
  llvm::DenseSet<mlir::Value> undefined;

private:
  bool conflicts(mlir::OpOperand &use, mlir::OpOperand &write) const;
  bool isElementwise(mlir::OpOperand &read, mlir::OpOperand &write) const;
  bool liesInSlice(mlir::Value tensor, mlir::Operation *insertion,
                   bool isExactly) const;

  const mlir::bufferization::AnalysisState &models;
  llvm::DenseMap<mlir::Value, AccessPaths> paths;
  /// For each root, the tensors in its buffer that may still be live.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value>> liveTensors;
};

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_ALIASSTATE_H
