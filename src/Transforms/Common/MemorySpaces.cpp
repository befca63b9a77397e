// Replaces memory space attributes by the numbers of LLVM's address spaces.

#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Transforms/Common/Passes.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"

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

  // This op verifies only with the attribute.
  for (auto cast : collect<amdgpu::FatRawBufferCastOp>(module)) {
    Emitter emit(cast);
    MemRefType numbered = cast.getType();
    MemRefType named = MemRefType::Builder(numbered).setMemorySpace(
        emit.getAttr<amdgpu::AddressSpaceAttr>(
            amdgpu::AddressSpace::FatRawBuffer));
    retype(emit, cast, named,
           [&](Value fat) { return emit.reinterpret(fat, numbered); });
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_NUMBERMEMORYSPACES
#include "Transforms/Common/Passes.h.inc"
GPURUNNER_DEFINE_PASS(NumberMemorySpaces, numberMemorySpaces(getOperation()))
} // namespace gpurunner
