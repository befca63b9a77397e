// The bits of the two 16-bit float types, on a host that may lack both.

#ifndef GPURUNNER_CORE_FLOAT16_H
#define GPURUNNER_CORE_FLOAT16_H

#include <bit>
#include <cmath>
#include <cstdint>
#include <ostream>

namespace gpurunner {

struct Half {
  uint16_t bits;

  float widen() const { return std::bit_cast<_Float16>(bits); }
  bool operator==(const Half &) const = default;
  friend std::ostream &operator<<(std::ostream &stream, Half value) {
    return stream << value.widen();
  }
};

struct BFloat {
  uint16_t bits;

  /// Rounds to the nearest, and ties to even.
  static BFloat from(double value) {
    // Round to odd first, which avoids a double-rounding error.
    auto rounded = static_cast<float>(value);
    auto bits = std::bit_cast<uint32_t>(rounded);
    if (std::isnan(value))
      return {uint16_t(bits >> 16 | 0x40)};
    if (rounded != value && !(bits & 1))
      bits += std::abs(rounded) < std::abs(value) ? 1 : -1;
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
