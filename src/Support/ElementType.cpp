// Parses element types, and loads and stores elements as __int128 or double.

#include "Support/ElementType.h"
#include "Support/Reject.h"
#include "core/Float16.h"

#include "llvm/Support/Endian.h"

using namespace gpurunner;
using llvm::StringRef;
using Kind = ElementType::Kind;

static_assert(std::endian::native == std::endian::little);

/// In the order of Kind.
static constexpr llvm::StringLiteral prefixes[] = {"i",     "si", "ui",
                                                   "index", "f",  "bf"};

static bool isSupported(ElementType type) {
  if (type.kind == Kind::Float)
    return type.bits == 16 || type.bits == 32 || type.bits == 64;
  if (type.kind == Kind::BFloat)
    return type.bits == 16;
  return !type.isComplex && type.bits >= 1 && type.bits <= 64;
}

Result<ElementType> ElementType::parse(StringRef spelling) {
  if (const SmallFloat *small = SmallFloat::find(spelling))
    return ElementType{Kind::Float, small->bits, /*isComplex=*/false, small};
  ElementType type;
  StringRef rest = spelling;
  type.isComplex = rest.consume_front("complex<");
  StringRef prefix = rest.take_while(llvm::isAlpha);
  const auto *found = llvm::find(prefixes, prefix);
  if (found != std::end(prefixes)) {
    type.kind = Kind(found - prefixes);
    rest = rest.drop_front(prefix.size());
    if (type.kind == Kind::Index || rest.consumeInteger(10, type.bits))
      type.bits = 64;
    if (isSupported(type) && type.spelling() == spelling)
      return type;
  }
  return reject("needs an element type among i1 to i64 (also as si or ui), "
                "index, f16, bf16, f32, f64, complex<> of those floats, and "
                "small floats such as f8E4M3FN, but got ",
                quoteInput(spelling));
}

std::string ElementType::spelling() const {
  if (small)
    return small->name.str();
  std::string part = prefixes[size_t(kind)].str();
  if (kind != Kind::Index)
    part += std::to_string(bits);
  return isComplex ? "complex<" + part + ">" : part;
}

WideInteger ElementType::minInteger() const {
  return kind == Kind::Unsigned || isBool() || isFloat() ? 0
                                                         : llvm::minIntN(bits);
}

WideInteger ElementType::maxInteger() const {
  if (kind == Kind::Unsigned || kind == Kind::Signless)
    return llvm::maxUIntN(bits);
  return llvm::maxIntN(bits);
}

template <typename T>
static T load(const char *part) {
  return llvm::support::endian::read<T>(part, llvm::endianness::native);
}

template <typename T>
static void store(char *part, T value) {
  std::memcpy(part, &value, sizeof value);
}

WideInteger ElementType::loadInteger(const char *part) const {
  uint64_t word = bits <= 8    ? load<uint8_t>(part)
                  : bits <= 16 ? load<uint16_t>(part)
                  : bits <= 32 ? load<uint32_t>(part)
                               : load<uint64_t>(part);
  if (minInteger() < 0)
    return llvm::SignExtend64(word, bits);
  return word & llvm::maxUIntN(bits);
}

void ElementType::storeInteger(char *part, WideInteger value) const {
  uint64_t word = uint64_t(value) & llvm::maxUIntN(bits);
  std::memcpy(part, &word, partBytes());
}

double ElementType::loadFloat(const char *part) const {
  if (small)
    return small->values[size_t(loadInteger(part))];
  if (kind == Kind::BFloat)
    return BFloat{load<uint16_t>(part)}.widen();
  if (bits == 16)
    return Half{load<uint16_t>(part)}.widen();
  return bits == 32 ? load<float>(part) : load<double>(part);
}

void ElementType::storeFloat(char *part, double value) const {
  if (small)
    store(part, small->encode(value));
  else if (kind == Kind::BFloat)
    store(part, BFloat::from(value));
  else if (bits == 16)
    store(part, Half::from(value));
  else if (bits == 32)
    store(part, static_cast<float>(value));
  else
    store(part, value);
}

double ElementType::round(double value) const {
  char part[sizeof value];
  storeFloat(part, value);
  return loadFloat(part);
}
