// What the host's debug information says of the kernels.

#ifndef GPURUNNER_LLVMTRANSFORMS_KERNELSTANDINS_H
#define GPURUNNER_LLVMTRANSFORMS_KERNELSTANDINS_H

#include "contracts/Diagnostic.h"

#include "llvm/IR/DIBuilder.h"

namespace gpurunner {

/// `module` is the host's, and `sites` are the kernels', in `file`.
void addKernelStandIns(llvm::Module &module, llvm::DIBuilder &debug,
                       llvm::DIFile *file, llvm::ArrayRef<Site> sites);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_KERNELSTANDINS_H
