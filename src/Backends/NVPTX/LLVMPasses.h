// The passes on LLVM IR that only this backend has.

#ifndef GPURUNNER_BACKENDS_NVPTX_LLVMPASSES_H
#define GPURUNNER_BACKENDS_NVPTX_LLVMPASSES_H

#include "LLVMTransforms/Passes.h"

namespace gpurunner {

llvm::ArrayRef<LLVMPass> getNVPTXPasses();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_LLVMPASSES_H
