// Which kernels `analyze` may leave unfinished.

#ifndef GPURUNNER_COMPILER_UNOBSERVED_H
#define GPURUNNER_COMPILER_UNOBSERVED_H

#include "Support/KernelTraits.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Sets `traits.unobserved` and `traits.last` for a run of the function
/// `entry`. `kernels` are by the names that those have.
void findUnobservedKernels(mlir::ModuleOp host, llvm::StringRef entry,
                           const llvm::StringMap<mlir::gpu::GPUFuncOp> &kernels,
                           KernelTraits &traits);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_UNOBSERVED_H
