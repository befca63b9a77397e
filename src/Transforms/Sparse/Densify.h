// Keeps from MLIR's sparsifier the ops that it is not known to get right.

#ifndef GPURUNNER_TRANSFORMS_SPARSE_DENSIFY_H
#define GPURUNNER_TRANSFORMS_SPARSE_DENSIFY_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace gpurunner {

/// Whether `op` says itself what happens where an operand has no entry.
bool hasSemiringOps(mlir::linalg::GenericOp op);

/// Whether `op` gives the same values if it skips the points where its sparse
/// operands have no entry, or else has such ops.
bool maySkipZeros(mlir::linalg::GenericOp op);

/// Has `op` work on dense copies of its sparse operands.
void densify(mlir::linalg::GenericOp op);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_SPARSE_DENSIFY_H
