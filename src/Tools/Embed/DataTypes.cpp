// DLPack knows no signless integers, and counts the bits of a complex number's
// two parts together.

#include "Tools/Embed/DataTypes.h"
#include "loader/Drivers.h"

#include "llvm/ADT/STLExtras.h"

using namespace gpurunner;
using Kind = ElementType::Kind;

dl::DataType gpurunner::toDataType(ElementType element) {
  auto bits = uint8_t(element.bits * element.numParts());
  if (element.small)
    return {uint8_t(dl::FirstSmallFloat +
                    (llvm::find(dl::smallFloats, element.small->name) -
                     dl::smallFloats)),
            bits};
  if (element.isBool())
    return {dl::Bool, 8};
  if (element.kind == Kind::BFloat)
    return {element.isComplex ? dl::Opaque : dl::BFloat, bits};
  if (element.isFloat())
    return {element.isComplex ? dl::Complex : dl::Float, bits};
  return {element.kind == Kind::Unsigned ? dl::UInt : dl::Int, bits};
}

std::optional<ElementType> gpurunner::toElementType(dl::DataType type) {
  static constexpr const char *prefixes[] = {"i", "ui", "f", "?", "bf"};
  size_t small = type.code - dl::FirstSmallFloat;
  Result<ElementType> element = ElementType::parse(
      type.code == dl::Bool      ? "i1"
      : type.code == dl::Complex ? concat("complex<f", type.bits / 2, ">")
      : type.code < dl::Complex  ? concat(prefixes[type.code], int(type.bits))
      : small < std::size(dl::smallFloats) ? dl::smallFloats[small]
                                           : "?");
  if (element.failed() || type.lanes != 1)
    return std::nullopt;
  return *element;
}

bool gpurunner::isCompatible(dl::DataType type, ElementType element) {
  if (type.code == dl::UInt &&
      (element.kind == Kind::Signless || element.kind == Kind::Index))
    type.code = dl::Int;
  return type.code != dl::Opaque && type == toDataType(element);
}

std::string gpurunner::describe(dl::DataType type) {
  std::optional<ElementType> element = toElementType(type);
  return element ? "of " + element->spelling() : "of a type that MLIR lacks";
}

std::string gpurunner::describe(dl::Device device) {
  if (device.isHost())
    return "cpu";
  for (const DriverEntry &entry : getDrivers())
    if (entry.dlpackType == device.type)
      return concat(entry.name, ":", device.id);
  return concat("DLPack's device ", device.type, ":", device.id);
}
