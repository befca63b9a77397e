// The bits of the two 16-bit float types, on a host that may lack both.

#ifndef GPURUNNER_CORE_FLOAT16_H
#define GPURUNNER_CORE_FLOAT16_H

#include <bit>
#include <cmath>
#include <cstdint>
#include <ostream>

namespace gpurunner {

/// Rounds to odd, so that rounding on to fewer bits makes no second error.
template <typename Number>
float roundToOddFloat(Number value) {
  auto rounded = static_cast<float>(value);
  auto bits = std::bit_cast<uint32_t>(rounded);
  if (!std::isnan(rounded) && rounded != value && !(bits & 1))
    bits += (rounded < value) == (value > 0) ? 1 : -1;
  return std::bit_cast<float>(bits);
}

/// `_Float16` would call functions that libgcc has only from version 12 on.
struct Half {
  uint16_t bits;

  /// Rounds to the nearest, and ties to even.
  static Half from(double value) {
    float rounded = roundToOddFloat(value), size = std::abs(rounded);
    uint32_t sign = std::bit_cast<uint32_t>(rounded) >> 16 & 0x8000;
    auto bits = std::bit_cast<uint32_t>(size);
    if (std::isnan(size))
      return {uint16_t(sign | 0x7e00 | (bits >> 13 & 0x3ff))};
    if (size >= 0x1p16F)
      return {uint16_t(sign | 0x7c00)};
    // The last place of 0.5 is that of the subnormals, so this sum rounds.
    if (size < 0x1p-14F)
      return {uint16_t(sign | std::bit_cast<uint32_t>(size + 0.5F))};
    return {uint16_t(sign | (bits - rebias + 0xfff + (bits >> 13 & 1)) >> 13)};
  }

  float widen() const {
    uint32_t size = bits & 0x7fff, wide = (size << 13) + rebias;
    if (size < 0x400)
      wide = std::bit_cast<uint32_t>(float(size) * 0x1p-24F);
    else if (size >= 0x7c00)
      wide |= size == 0x7c00 ? 0x7f800000 : 0x7fc00000;
    return std::bit_cast<float>(uint32_t(bits & 0x8000) << 16 | wide);
  }
  bool operator==(const Half &) const = default;
  friend std::ostream &operator<<(std::ostream &stream, Half value) {
    return stream << value.widen();
  }

  /// What a float's exponent field has more than a half's.
  static constexpr uint32_t rebias = (127 - 15) << 23;
};

struct BFloat {
  uint16_t bits;

  /// Rounds to the nearest, and ties to even.
  static BFloat from(double value) {
    auto bits = std::bit_cast<uint32_t>(roundToOddFloat(value));
    if (std::isnan(value))
      return {uint16_t(bits >> 16 | 0x40)};
    return {uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
  }

  float widen() const { return std::bit_cast<float>(uint32_t(bits) << 16); }
  bool operator==(const BFloat &) const = default;
  friend std::ostream &operator<<(std::ostream &stream, BFloat value) {
    return stream << value.widen();
  }
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_FLOAT16_H
