// Embeds the bitcode of Support.c and Math/, and links it lazily.

#include "Backends/SPIRV/Kernel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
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
  std::unique_ptr<llvm::Module> library = cantFail(getLazyBitcodeModule(
      {toStringRef(ArrayRef(bitcode)), "library"}, module.getContext()));
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded))
    reportFatalInternalError("cannot link the built-in library");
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
