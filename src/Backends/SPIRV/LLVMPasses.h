// The passes on LLVM IR that only this backend has.

#ifndef GPURUNNER_BACKENDS_SPIRV_LLVMPASSES_H
#define GPURUNNER_BACKENDS_SPIRV_LLVMPASSES_H

#include "Backends/SPIRV/Kernel.h"
#include "LLVMTransforms/Passes.h"

namespace gpurunner::vulkan {

llvm::ArrayRef<LLVMPass> getLLVMPasses();

/// The results of legalization, for the Translator.
struct LegalModule {
  std::vector<Kernel> kernels;
  GlobalData globals;
};
LegalModule &getLegalModule(llvm::Module &module, PassContext &context);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_LLVMPASSES_H
