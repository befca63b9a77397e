// The steps that steer MLIR's sparsifier past its defects, in their order.

#ifndef GPURUNNER_SPARSE_WORKAROUNDS_H
#define GPURUNNER_SPARSE_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Upstream's rewrites of that name, on the sparse ops alone.
mlir::LogicalResult rewriteBeforeSparsifying(mlir::ModuleOp module);
mlir::LogicalResult copyByLevels(mlir::ModuleOp module);
/// These two stand around the pass that puts loops in the order of storage.
mlir::LogicalResult turnIndicesIntoInputs(mlir::ModuleOp module);
mlir::LogicalResult restoreIndices(mlir::ModuleOp module);
/// For after the generation of storage code.
mlir::LogicalResult freeWorkspacesInScope(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_SPARSE_WORKAROUNDS_H
