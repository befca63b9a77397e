// Brings kernels into the form that both ways to run them start from.

#ifndef GPURUNNER_BACKENDS_CPU_FLATTEN_H
#define GPURUNNER_BACKENDS_CPU_FLATTEN_H

#include "Codegen/Codegen.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner::cpu {

/// Inlines every function that can be, and simplifies the kernels with their
/// block sizes in place. Fails if a function that is left needs its block.
Status inlineIntoKernels(llvm::Module &module, llvm::TargetMachine &machine,
                         llvm::ArrayRef<llvm::Function *> kernels,
                         const DeviceImage &image, const Target &target);

/// Replaces the kernel's workgroup globals by places in the block's memory, and
/// returns where dynamic workgroup memory starts.
uint64_t placeWorkgroupMemory(llvm::Function &kernel);

/// One host thread runs a whole block, so its own memory needs no atomics.
void relaxWorkgroupAtomics(llvm::Function &kernel);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_FLATTEN_H
