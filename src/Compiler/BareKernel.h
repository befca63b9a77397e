// Launches a kernel that has no host code.

#ifndef GPURUNNER_COMPILER_BAREKERNEL_H
#define GPURUNNER_COMPILER_BAREKERNEL_H

#include "Options/Options.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace gpurunner {

llvm::SmallVector<mlir::gpu::GPUFuncOp> listKernels(mlir::ModuleOp module);

struct BareLauncher {
  mlir::gpu::GPUFuncOp kernel;
  /// The name of the host function, which takes the kernel's arguments.
  llvm::StringRef symbol;
};

/// Adds the host code that `launch` describes, or emits an error.
mlir::FailureOr<BareLauncher> addLauncher(mlir::ModuleOp module,
                                          const BareLaunch &launch);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_BAREKERNEL_H
