// The steps that share out the work on sparse tensors. Those for the device
// warn of the ops that they leave to the host.

#ifndef GPURUNNER_SPARSE_OFFLOAD_H
#define GPURUNNER_SPARSE_OFFLOAD_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

llvm::SmallVector<mlir::linalg::GenericOp> findSparseOps(mlir::ModuleOp module);
void warnOfHost(mlir::Location place, llvm::StringRef reason);

/// Turns the products that cuSPARSE has into the GPU dialect's sparse ops.
mlir::LogicalResult callSparseLibrary(mlir::ModuleOp module);

/// Once their loops are in order, sparsifies the ops whose outermost one can be
/// an `scf.parallel`.
mlir::LogicalResult sparsifyInParallel(mlir::ModuleOp module);
/// Makes plain loops of the ops that are left.
mlir::LogicalResult sparsifyOnHost(mlir::ModuleOp module);
/// After bufferization, makes a launch of each of those loops.
void launchSparseLoops(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_SPARSE_OFFLOAD_H
