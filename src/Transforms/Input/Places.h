// A points-to analysis of tensors: where each will lie once it is a buffer.

#ifndef GPURUNNER_TRANSFORMS_INPUT_PLACES_H
#define GPURUNNER_TRANSFORMS_INPUT_PLACES_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "llvm/ADT/SetVector.h"

namespace gpurunner {

/// An abstract location: a buffer, and an access path within it.
struct Place {
  bool operator==(const Place &) const = default;

  /// The tensor that first had the buffer.
  mlir::Value root;
  /// The views that lead from it, outermost first. Of a view that is not a
  /// `tensor.extract_slice`, all that is known is that it lies in its source.
  llvm::SmallVector<mlir::Value, 2> path;
};

using Places = llvm::SmallVector<Place, 1>;

/// The places of the tensors seen so far, and what may be done to their roots.
/// A tensor is either exactly at one of its places, or in a buffer that only
/// tensors with that place can share.
class Storage {
public:
  explicit Storage(const mlir::bufferization::AnalysisState &models)
      : models(models) {}

  Places getPlaces(mlir::Value tensor) const { return places.lookup(tensor); }
  /// Adds `found` to the places of `tensor`, which is a view of those unless it
  /// `isWhole`.
  void assign(mlir::Value tensor, const Places &found, bool isWhole);
  void addRoot(mlir::Value tensor, bool isWritable);
  /// Forgets `tensor`, all of whose uses now get a copy.
  void detach(mlir::Value tensor);
  /// Whether another tensor lies within `slice`, by way of it.
  bool hasViews(mlir::Value slice) const;

  /// Whether `use` may tell what its tensor holds.
  bool isRead(mlir::OpOperand &use) const;
  /// The tensors that would be read after `write` has changed their buffer.
  llvm::SetVector<mlir::Value> findClobbered(mlir::OpOperand &write);
  /// Whether the source of a slice's insertion is that slice already, or is
  /// apart from the destination.
  bool isInPlaceOrApart(mlir::Operation *insertion) const;

  /// Roots that must not change: constants, and what is read out of sight.
  llvm::DenseSet<mlir::Value> readOnly;
  /// Of those, the ones that are read out of sight.
  llvm::DenseSet<mlir::Value> exposed;
  /// Roots that are written in place, and those of them written in a loop that
  /// they are defined outside of.
  llvm::DenseSet<mlir::Value> written, rewritten;
  /// Tensors with no contents yet.
  llvm::DenseSet<mlir::Value> undefined;

private:
  bool conflicts(mlir::OpOperand &use, mlir::OpOperand &write) const;
  bool isElementwise(mlir::OpOperand &read, mlir::OpOperand &write) const;
  bool liesInSlice(mlir::Value tensor, mlir::Operation *insertion,
                   bool isExactly) const;

  const mlir::bufferization::AnalysisState &models;
  llvm::DenseMap<mlir::Value, Places> places;
  /// For each root, the tensors there that may still be live.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value>> residents;
};

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_PLACES_H
