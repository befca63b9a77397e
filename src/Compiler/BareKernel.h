// Launches a kernel that has no host code.

#ifndef GPURUNNER_COMPILER_BAREKERNEL_H
#define GPURUNNER_COMPILER_BAREKERNEL_H

#include "Options/Options.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace gpurunner {

llvm::SmallVector<mlir::gpu::GPUFuncOp> listKernels(mlir::ModuleOp module);

/// "module::kernel".
std::string qualify(mlir::gpu::GPUFuncOp kernel);
/// Takes a name as `--kernel` does, and emits an error unless it names one.
mlir::FailureOr<mlir::gpu::GPUFuncOp> findKernel(mlir::ModuleOp module,
                                                 std::string name);
/// Emits an error if no launch can pass its arguments.
mlir::LogicalResult checkPassable(mlir::gpu::GPUFuncOp kernel);
/// Fills the zeros of `shape` with the sizes that `kernel` declares.
LaunchShape addKnownSizes(LaunchShape shape, mlir::gpu::GPUFuncOp kernel);
/// The module's other kernels may not compile for the device.
void dropOtherKernels(mlir::gpu::GPUFuncOp kernel);

/// Adds a host function that passes its arguments on to `kernel`, in a launch
/// of `shape`. If that `isOpen`, the function then takes a whole LaunchShape,
/// whose values stand in for the zeros of `shape`. Returns its name.
llvm::StringRef addLauncher(mlir::gpu::GPUFuncOp kernel,
                            const LaunchShape &shape, bool isOpen);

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
