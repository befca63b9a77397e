// Kernels that the source gives in the SPIR-V dialect.

#ifndef GPURUNNER_COMPILER_FRONTEND_SPIRVMODULES_H
#define GPURUNNER_COMPILER_FRONTEND_SPIRVMODULES_H

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Serialises each `spirv.module` to a `gpu.binary`, which takes the place of
/// the `gpu.module` that launches name. `module` need not verify yet.
mlir::LogicalResult serializeSpirvModules(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_FRONTEND_SPIRVMODULES_H
