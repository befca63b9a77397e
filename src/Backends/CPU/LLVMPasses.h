// The passes on LLVM IR that only this backend has.

#ifndef GPURUNNER_BACKENDS_CPU_LLVMPASSES_H
#define GPURUNNER_BACKENDS_CPU_LLVMPASSES_H

#include "LLVMTransforms/Passes.h"

namespace gpurunner::cpu {

llvm::ArrayRef<LLVMPass> getLLVMPasses();

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_LLVMPASSES_H
