// Lets matrix products on fp8 past upstream's verifiers.

#ifndef GPURUNNER_TRANSFORMS_WORKAROUNDS_NARROWMATRICES_H
#define GPURUNNER_TRANSFORMS_WORKAROUNDS_NARROWMATRICES_H

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Turns each `nvgpu.mma.sync` and `nvvm.mma.sync` on fp8 into a call of LLVM's
/// intrinsic. `module` need not have been verified.
mlir::LogicalResult callFp8Products(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_WORKAROUNDS_NARROWMATRICES_H
