// Replaces memory space attributes by the numbers of LLVM's address spaces.

#include "IR/Types.h"
#include "Transforms/Common/Passes.h"

using namespace mlir;
using namespace gpurunner;

static void numberMemorySpaces(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return MemRefType::Builder(type).setMemorySpace(
        getAddressSpace(type.getMemorySpace()));
  });
  replacer.addReplacement([](UnrankedMemRefType type) -> Type {
    return UnrankedMemRefType::get(type.getElementType(),
                                   getAddressSpace(type.getMemorySpace()));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

namespace gpurunner {
#define GEN_PASS_DEF_NUMBERMEMORYSPACES
#include "Transforms/Common/Passes.h.inc"
GPURUNNER_DEFINE_PASS(NumberMemorySpaces, numberMemorySpaces(getOperation()))
} // namespace gpurunner
