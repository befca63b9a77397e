// Converts between DLPack's types and devices, and ours.

#ifndef GPURUNNER_TOOLS_EMBED_DATATYPES_H
#define GPURUNNER_TOOLS_EMBED_DATATYPES_H

#include "Support/ElementType.h"
#include "Tools/Embed/DLPack.h"

#include <optional>

namespace gpurunner {

/// A signless integer becomes a signed one. An element of under 8 bits is taken
/// to be padded to a byte.
dl::DataType toDataType(ElementType element);
/// None for a type that a memref cannot hold.
std::optional<ElementType> toElementType(dl::DataType type);

/// Whether an array of `type` can be passed as one of `element`.
bool isCompatible(dl::DataType type, ElementType element);

/// Such as "of f32", to follow "elements".
std::string describe(dl::DataType type);
/// As in `--device`.
std::string describe(dl::Device device);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_DATATYPES_H
