// Embeds the bitcode of Support.c and Common/Math, and links it lazily.

#include "Backends/Common/Libraries.h"
#include "Backends/SPIRV/Kernel.h"

#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

void vulkan::linkDeviceLibrary(llvm::Module &module) {
  alignas(4) static constexpr unsigned char bitcode[] = {
#include "SPIRVDeviceLibrary.inc"
  };
  if (none_of(module, [](const Function &function) {
        return function.isDeclaration() && !function.use_empty() &&
               function.getName().starts_with("__gpurunner_");
      }))
    return;
  linkBitcode(module, bitcode);
}

void vulkan::inlineDeviceLibrary(Function &function) {
  linkDeviceLibrary(*function.getParent());
  SmallVector<CallBase *> calls = collectAll<CallBase>(function);
  while (!calls.empty()) {
    InlineFunctionInfo inlined;
    if (InlineFunction(*calls.pop_back_val(), inlined,
                       /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                       /*InsertLifetime=*/false)
            .isSuccess())
      append_range(calls, inlined.InlinedCallSites);
  }
}
