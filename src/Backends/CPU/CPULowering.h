// From the GPU dialect to the LLVM dialect, for one thread on the CPU.

#ifndef GPURUNNER_BACKENDS_CPU_CPULOWERING_H
#define GPURUNNER_BACKENDS_CPU_CPULOWERING_H

#include "IR/Pass.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {
struct KernelOptions;

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Backends/CPU/Passes.h.inc"
} // namespace gpurunner

namespace gpurunner::cpu {

inline constexpr const char *deviceName = "the CPU device";

/// Whether NVIDIA's ops and intrinsics are emulated for `target`.
bool hasNVVMOps(const Target &target);

void populateCPUPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                         const Target &target, const KernelOptions &options);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_CPULOWERING_H
