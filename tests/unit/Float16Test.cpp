// Rounding to f16 and bf16, at every boundary.

#include "core/Float16.h"

#include <gtest/gtest.h>

using namespace gpurunner;

static constexpr uint16_t infinity = 0x7f80, sign = 0x8000;

static double widen(int bits) { return BFloat{uint16_t(bits)}.widen(); }

// A double just beside a midpoint is that midpoint as a float, so rounding
// twice would get it wrong.
TEST(BFloat, RoundsToNearestAndTiesToEven) {
  for (int low = 0; low < infinity; ++low) {
    double high = low + 1 == infinity ? 0x1p128 : widen(low + 1);
    double middle = (widen(low) + high) / 2;
    ASSERT_EQ(BFloat::from(widen(low)).bits, low);
    ASSERT_EQ(BFloat::from(std::nextafter(middle, 0)).bits, low);
    ASSERT_EQ(BFloat::from(middle).bits, low + low % 2);
    ASSERT_EQ(BFloat::from(std::nextafter(middle, high)).bits, low + 1);
    ASSERT_EQ(BFloat::from(-std::nextafter(middle, high)).bits,
              (low + 1) | sign);
  }
}

TEST(BFloat, TakesWhatAFloatCannotHold) {
  EXPECT_EQ(BFloat::from(1e300).bits, infinity);
  EXPECT_EQ(BFloat::from(-INFINITY).bits, infinity | sign);
  EXPECT_EQ(BFloat::from(1e-300).bits, 0);
  EXPECT_EQ(BFloat::from(-1e-300).bits, sign);
}

TEST(BFloat, KeepsANaNWhosePayloadIsLost) {
  auto nan = std::bit_cast<double>(uint64_t(0x7ff0000000000001));
  EXPECT_TRUE(std::isnan(BFloat::from(nan).widen()));
}

// The compiler's own conversions are the reference.

TEST(Half, WidensEveryValue) {
  for (int bits = 0; bits <= UINT16_MAX; ++bits)
    ASSERT_EQ(std::bit_cast<uint32_t>(Half{uint16_t(bits)}.widen()),
              std::bit_cast<uint32_t>(
                  float(std::bit_cast<_Float16>(uint16_t(bits)))));
}

TEST(Half, RoundsToNearestAndTiesToEven) {
  constexpr uint16_t largest = 0x7bff;
  std::vector<double> values = {0x1p16, 1e300, 1e-300, INFINITY, NAN};
  for (uint16_t bits = 0; bits <= largest; ++bits) {
    double low = Half{bits}.widen();
    double high = bits == largest ? 0x1p16 : Half{uint16_t(bits + 1)}.widen();
    double middle = (low + high) / 2;
    values.insert(values.end(), {low, std::nextafter(middle, low), middle,
                                 std::nextafter(middle, high)});
  }
  for (double size : values)
    for (double value : {size, -size})
      ASSERT_EQ(Half::from(value).bits,
                std::bit_cast<uint16_t>(_Float16(value)))
          << value;
}
