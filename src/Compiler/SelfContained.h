// Which kernels `bench` can repeat on copies of their arguments.

#ifndef GPURUNNER_COMPILER_SELFCONTAINED_H
#define GPURUNNER_COMPILER_SELFCONTAINED_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace gpurunner {

/// Whether the only side effects of `kernel` are provably printing and writes
/// to its memref arguments.
bool isSelfContained(mlir::gpu::GPUFuncOp kernel);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_SELFCONTAINED_H
