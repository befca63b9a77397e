// Turns sparse tensors into buffers, and the ops on them into loops, kernels or
// the GPU dialect's sparse ops.

#ifndef GPURUNNER_SPARSE_SPARSE_H
#define GPURUNNER_SPARSE_SPARSE_H

#include "Pipeline/Options.h"

#include "llvm/Support/LogicalResult.h"

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace gpurunner {

/// Leaves the dense tensors to bufferization, and does nothing to a module
/// without sparse ones.
llvm::LogicalResult lowerSparseTensors(mlir::ModuleOp module,
                                       const CompileOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_SPARSE_SPARSE_H
