// What the analyses of launches share.

#ifndef GPURUNNER_TRANSFORMS_PROGRAM_LAUNCHOPERANDS_H
#define GPURUNNER_TRANSFORMS_PROGRAM_LAUNCHOPERANDS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/MapVector.h"

namespace gpurunner {

/// On a kernel, for LaunchFacts::versions.
inline constexpr llvm::StringLiteral onlyFastAttrName = "gpurunner.only_fast";
inline constexpr llvm::StringLiteral onlyGeneralAttrName =
    "gpurunner.only_general";

llvm::MapVector<mlir::gpu::GPUFuncOp,
                llvm::SmallVector<mlir::gpu::LaunchFuncOp, 1>>
groupLaunches(mlir::ModuleOp module);

mlir::Value stripCasts(mlir::Value memref);
/// Whether `memref` is the result of an allocation, aligned as FastGuard wants.
bool isAlignedAllocation(mlir::Value memref);
/// If `memref` is the result of an allocation, its dynamic sizes.
mlir::ValueRange getAllocatedSizes(mlir::Value memref);
/// The offset, the sizes and the strides of a ranked memref, or kDynamic.
llvm::SmallVector<int64_t> findExtents(mlir::Value memref);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_PROGRAM_LAUNCHOPERANDS_H
