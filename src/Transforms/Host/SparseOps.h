// The GPU dialect's sparse ops, which become calls of contracts/SparseAbi.h.

#ifndef GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H
#define GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H

#include "mlir/IR/Operation.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace gpurunner {

bool isSparseOp(mlir::Operation *op);
/// The lowered type of a sparse handle, or nullopt for any other type.
std::optional<mlir::Type> convertSparseHandle(mlir::Type type);
/// Replaces `op` by calls on the stream `token`. Its handles must be converted.
mlir::LogicalResult lowerSparseOp(mlir::Operation *op, mlir::Value token,
                                  const mlir::LLVMTypeConverter &converter);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_HOST_SPARSEOPS_H
