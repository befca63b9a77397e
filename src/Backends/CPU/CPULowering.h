// From the GPU dialect to the LLVM dialect, for one thread on the CPU.

#ifndef GPURUNNER_BACKENDS_CPU_CPULOWERING_H
#define GPURUNNER_BACKENDS_CPU_CPULOWERING_H

#include "contracts/CompiledProgram.h"

#include "llvm/Support/LogicalResult.h"

namespace mlir {
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner::cpu {

/// The `gpu.subgroup_mma_*` ops.
llvm::LogicalResult expandMatrixOps(mlir::ModuleOp module,
                                    const Target &target);
/// `nvvm.mma.sync` and `nvvm.ldmatrix`.
llvm::LogicalResult expandTensorCoreOps(mlir::ModuleOp module,
                                        const Target &target);
/// NVVM's registers, barriers, copies and ops across a warp.
llvm::LogicalResult expandNVVMOps(mlir::ModuleOp module, const Target &target);
/// For the sanitizer, checks that all threads reach the ops that need them.
llvm::LogicalResult addMusters(mlir::ModuleOp module, const Target &target,
                               std::vector<DeviceMessage> &messages);
/// For the sanitizer, tells when each of NVVM's async copies starts and ends.
llvm::LogicalResult trackAsyncCopies(mlir::ModuleOp module);
/// Ids and barriers, to the calls of Hooks.h.
llvm::LogicalResult lowerToHooks(mlir::ModuleOp module);

void populateCPUPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                         const Target &target,
                         std::vector<DeviceMessage> &messages, bool sanitize);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_CPULOWERING_H
