// Takes floats of any format up to 32 bits apart, and puts them together.

#ifndef GPURUNNER_TENSORCORE_FORMATS_H
#define GPURUNNER_TENSORCORE_FORMATS_H

#include "contracts/MatrixAbi.h"
#include "tensorcore/Lanes.h"

#include <cstdint>
#include <limits>

namespace gpurunner::matrix {

struct Format {
  /// Which encodings are not finite.
  enum NonFinite : uint8_t { LargestExponent, LargestMagnitude, NegativeZero };

  int exponentBits, fractionBits, bias;
  NonFinite nonFinite = LargestExponent;
  /// The bits beneath the fraction, which do not count.
  int padding = 0;

  int getSignBit() const { return exponentBits + fractionBits + padding; }
  uint32_t getMagnitudeMask() const { return (1U << getSignBit()) - 1; }
  uint32_t getInfinity() const {
    return ((1U << exponentBits) - 1) << (fractionBits + padding);
  }
};

constexpr Format getFormat(Element element) {
  switch (element) {
  case Element::TF32:
    return {8, 10, 127, Format::LargestExponent, 13};
  case Element::F16:
    return {5, 10, 15};
  case Element::BF16:
    return {8, 7, 127};
  case Element::E4M3:
    return {4, 3, 7, Format::LargestMagnitude};
  case Element::E5M2:
    return {5, 2, 15};
  case Element::E4M3FNUZ:
    return {4, 3, 8, Format::NegativeZero};
  case Element::E5M2FNUZ:
    return {5, 2, 16, Format::NegativeZero};
  default:
    return {8, 23, 127};
  }
}

/// The exponents of zeros, and of infinities and NaNs. They are so far out that
/// the exponent of a product still shows what its factors were.
constexpr int zeroExponent = -1000, nonFiniteExponent = 10000;

/// `significand * 2^exponent`. Subnormals are not normalized. A non-finite
/// value is an infinity if its significand is 1 or -1, and otherwise a NaN.
struct Unpacked {
  Floats significand;
  Ints exponent;
};

GPURUNNER_INLINE Unpacked unpack(Words bits, const Format &format) {
  Words sign = bits >> format.getSignBit() << 31;
  auto magnitude = Ints(bits & format.getMagnitudeMask());
  Ints nonFinite = magnitude >= int32_t(format.getInfinity());
  if (format.nonFinite == Format::LargestMagnitude)
    nonFinite = magnitude == int32_t(format.getMagnitudeMask());
  else if (format.nonFinite == Format::NegativeZero)
    nonFinite = (magnitude == 0) & (sign != 0);

  magnitude >>= format.padding;
  Ints field = max(magnitude >> format.fractionBits, splat(1));
  Floats significand =
      toFloats(magnitude - ((field - 1) << format.fractionBits)) *
      powerOfTwo(splat(-format.fractionBits));
  Ints exponent = magnitude == 0 ? splat(zeroExponent) : field - format.bias;
  return {Floats(Words(significand) | sign),
          nonFinite ? splat(nonFiniteExponent) : exponent};
}

/// Returns the significands, but infinities and NaNs as themselves.
GPURUNNER_INLINE Floats exposeNonFinite(const Unpacked &value) {
  Floats significand = value.significand;
  Floats nonFinite = significand * significand == 1
                         ? significand * std::numeric_limits<float>::infinity()
                         : Floats{} + std::numeric_limits<float>::quiet_NaN();
  return value.exponent == nonFiniteExponent ? nonFinite : significand;
}

enum class Rounding : uint8_t { TowardZero, NearestEven };

/// Encodes `magnitude * 2^exponent`, with no sign, in a format of IEEE's kind.
/// What is too large becomes infinity, however it is rounded.
GPURUNNER_INLINE Words pack(Words magnitude, Ints exponent,
                            const Format &format, Rounding rounding) {
  // Converting at most 24 bits is exact, and finds the leading one.
  Ints dropped = (magnitude >> 24 != 0) & 8;
  Ints leading =
      (Ints(toFloats(Ints(magnitude >> Words(dropped)))) >> 23) - 127 + dropped;
  Ints field = max(leading + exponent + format.bias, splat(1));
  Ints excess = field - format.bias - format.fractionBits - exponent;

  // Keep one more bit than fits, to round by.
  auto right = Words(min(max(excess - 1, splat(0)), splat(31)));
  auto left = Words(min(max(1 - excess, splat(0)), splat(31)));
  Words kept = excess > 32 ? Words{} : magnitude >> right;
  Words sticky = Words(kept << right != magnitude) & 1;
  kept <<= left;
  if (rounding == Rounding::NearestEven)
    kept += sticky | (kept >> 1 & 1);

  field = min(field, splat((1 << format.exponentBits) - 1));
  Words bits = ((Words(field - 1) << format.fractionBits) + (kept >> 1))
               << format.padding;
  Words infinity = Words{} + format.getInfinity();
  return magnitude == 0 ? Words{} : bits < infinity ? bits : infinity;
}

/// Replaces the lanes of `bits` in which `values` is not finite. All NaNs
/// become the one that NVIDIA's GPUs return.
GPURUNNER_INLINE Words packNonFinite(Words bits, Floats values,
                                     const Format &format) {
  constexpr uint32_t infinity = 0x7f800000;
  Words magnitude = Words(values) & 0x7fffffff;
  Words sign = Words(values) >> 31 << format.getSignBit();
  bits = magnitude == infinity ? sign | format.getInfinity() : bits;
  return magnitude > infinity ? Words{} + format.getMagnitudeMask() : bits;
}

/// Converts to a format of IEEE's kind, rounding to the nearest.
GPURUNNER_INLINE Words convert(Words bits, const Format &from,
                               const Format &to) {
  Unpacked value = unpack(bits, from);
  auto sign = Words(value.significand) >> 31;
  Ints magnitude =
      truncate(Floats(Words(value.significand) ^ sign << 31) * 0x1p23F);
  bits = pack(Words(magnitude), value.exponent - 23, to, Rounding::NearestEven);
  return packNonFinite(bits | sign << to.getSignBit(), exposeNonFinite(value),
                       to);
}

/// Converts `count` words, which may be in place.
void convertAll(const uint32_t *from, Element source, uint32_t *to,
                Element target, unsigned count);

} // namespace gpurunner::matrix

#endif // GPURUNNER_TENSORCORE_FORMATS_H
