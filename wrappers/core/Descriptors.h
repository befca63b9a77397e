// Holds the descriptors that C hands a compiled program against their types.

#ifndef GPURUNNER_CORE_DESCRIPTORS_H
#define GPURUNNER_CORE_DESCRIPTORS_H

#include "core/Symbols.h"
#include "gpurunner/Abi.h"

namespace gpurunner {

/// Fails the run unless `descriptor`, which is argument `number`, has what its
/// type states: an offset, `rank` sizes and as many strides, each of which may
/// be ValueType::dynamic. `strides` is null for the default layout.
///
/// A stride or an offset that leads to no element cannot be wrong, and is given
/// the type's value.
extern "C" void gpurunnerCheckDescriptor(MemRefHeader *descriptor,
                                         int64_t number, int64_t rank,
                                         int64_t offset, const int64_t *sizes,
                                         const int64_t *strides);

void addDescriptorSymbols(SymbolTable &table);

} // namespace gpurunner

#endif // GPURUNNER_CORE_DESCRIPTORS_H
