// The element types of entry point values, and their memory layout.

#ifndef GPURUNNER_SUPPORT_ELEMENTTYPE_H
#define GPURUNNER_SUPPORT_ELEMENTTYPE_H

#include "Support/SmallFloat.h"
#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

namespace gpurunner {

/// Holds every value of both si64 and ui64.
using WideInteger = __int128;

/// An element is one part, or two if it is complex. As in compiled code, a part
/// takes a power of two of bytes, of which only the low `bits` count.
struct ElementType {
  enum class Kind : uint8_t {
    Signless,
    Signed,
    Unsigned,
    Index,
    Float,
    BFloat
  };

  Kind kind = Kind::Float;
  unsigned bits = 32;
  bool isComplex = false;
  /// The format of a float of at most 8 bits, or else null.
  const SmallFloat *small = nullptr;

  /// Parses MLIR's spelling of a type, and fails if it is unsupported.
  static Result<ElementType> parse(llvm::StringRef spelling);
  std::string spelling() const;

  bool isFloat() const { return kind == Kind::Float || kind == Kind::BFloat; }
  bool isBool() const { return kind == Kind::Signless && bits == 1; }
  int64_t numParts() const { return isComplex ? 2 : 1; }
  int64_t partBytes() const { return llvm::NextPowerOf2((bits - 1) / 8); }
  int64_t bytes() const { return numParts() * partBytes(); }

  /// A signless integer takes the values of both signed and unsigned ones.
  WideInteger minInteger() const;
  WideInteger maxInteger() const;

  /// Reads a signless integer as signed, except for i1.
  WideInteger loadInteger(const char *part) const;
  double loadFloat(const char *part) const;
  /// Stores the low bits, and clears the rest.
  void storeInteger(char *part, WideInteger value) const;
  /// Rounds to the nearest, and ties to even. See also SmallFloat::encode().
  void storeFloat(char *part, double value) const;
  /// The number that storeFloat() makes of `value`.
  double round(double value) const;

  bool operator==(const ElementType &) const = default;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_ELEMENTTYPE_H
