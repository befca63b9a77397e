// Device images to and from `gpu.binary` ops.

#ifndef GPURUNNER_COMPILER_BINARIES_H
#define GPURUNNER_COMPILER_BINARIES_H

#include "Compiler/LaunchAnalysis.h"
#include "contracts/Status.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace gpurunner {

/// The image in `binary` that suits `target`, with the kernels that `launches`
/// name. `objectTarget` is the backend's own attribute for it, or null.
Result<DeviceImage> importBinary(mlir::gpu::BinaryOp binary, const Site &site,
                                 const Target &target,
                                 mlir::Attribute objectTarget,
                                 llvm::ArrayRef<KnownLaunch> launches);

/// The inverse of importBinary(), except that sites are lost.
void exportBinary(mlir::ModuleOp module, const DeviceImage &image,
                  mlir::Attribute objectTarget);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_BINARIES_H
