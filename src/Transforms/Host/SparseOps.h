// The GPU dialect's sparse ops, which become calls of contracts/SparseAbi.h.

#ifndef GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H
#define GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H

#include "mlir/IR/Operation.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace gpurunner {

bool isSparseOp(mlir::Operation *op);
/// The type that stands for `type`, if that is one of their handles.
std::optional<mlir::Type> convertSparseHandle(mlir::Type type);
/// Replaces `op`, whose handles have that type by now, with work on `token`.
mlir::LogicalResult lowerSparseOp(mlir::Operation *op, mlir::Value token,
                                  const mlir::LLVMTypeConverter &converter);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H
