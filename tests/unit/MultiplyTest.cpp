// The matrix arithmetic that no recording from an H100 covers.

#include "tensorcore/Multiply.h"

#include "contracts/MatrixAbi.h"
#include "core/Float16.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#ifdef __x86_64__
#include <pmmintrin.h>
#include <xmmintrin.h>
#endif

using namespace gpurunner;
using namespace gpurunner::matrix;
using enum Element;

static uint32_t toBits(float value) { return std::bit_cast<uint32_t>(value); }
static float toFloat(uint32_t bits) { return std::bit_cast<float>(bits); }

/// Returns `a * b + c`, where the factors are of type `from`.
static uint32_t fuse(Element from, Element to, uint32_t a, uint32_t b,
                     uint32_t c) {
  multiply({1, 1, 1, from, from, to, to, Arithmetic::Fused}, &a, &b, &c);
  return c;
}

TEST(Multiply, ChainsFusedOperationsInAnyShape) {
  auto draw = [angle = 0.0F](int count) mutable {
    std::vector<uint32_t> words(count);
    for (uint32_t &word : words)
      word = toBits(std::sin(++angle));
    return words;
  };
  for (uint16_t n : {1, 4, 8, 12, 32}) {
    constexpr uint16_t m = 3, k = 5;
    std::vector a = draw(m * k), b = draw(k * n), c = draw(m * n), d = c;
    multiply({m, n, k, F32, F32, F32, F32, Arithmetic::Fused}, a.data(),
             b.data(), d.data());
    for (int i = 0; i < m * n; ++i)
      for (int j = 0; j < k; ++j)
        c[i] = toBits(std::fma(toFloat(a[i / n * k + j]),
                               toFloat(b[j * n + i % n]), toFloat(c[i])));
    EXPECT_EQ(d, c) << "n = " << n;
  }
}

TEST(Multiply, WidensEverySixteenBitFloat) {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    auto expect = [&](Element element, uint32_t one, float value) {
      uint32_t got = fuse(element, F32, bits, one, toBits(-0.0F));
      if (std::isnan(value))
        return std::isnan(toFloat(got));
      return got == toBits(value);
    };
    ASSERT_TRUE(expect(F16, 0x3c00, Half{uint16_t(bits)}.widen())) << bits;
    ASSERT_TRUE(expect(BF16, 0x3f80, BFloat{uint16_t(bits)}.widen())) << bits;
  }
}

TEST(Multiply, ReadsFloatsWithOneZero) {
  constexpr uint32_t one = 0x40;
  EXPECT_EQ(toFloat(fuse(E4M3FNUZ, F32, 0xff, one, 0)), -240);
  EXPECT_EQ(toFloat(fuse(E4M3FNUZ, F32, 0x01, one, 0)), 0x1p-10F);
  EXPECT_EQ(toFloat(fuse(E5M2FNUZ, F32, 0x7f, one, 0)), 57344);
  EXPECT_EQ(toFloat(fuse(E5M2FNUZ, F32, 0x01, one, 0)), 0x1p-17F);
  EXPECT_TRUE(std::isnan(toFloat(fuse(E4M3FNUZ, F32, 0x80, one, 0))));
  EXPECT_TRUE(std::isnan(toFloat(fuse(E5M2FNUZ, F32, 0x80, one, 0))));
}

TEST(Multiply, RoundsNarrowResultsToNearestEven) {
  for (uint32_t i = 0; i < 100000; ++i) {
    // Scattered bits, of which few in the fraction make many ties.
    float value = toFloat(i * 0x9e3779b9 & ~0U << i % 20);
    if (std::isnan(value))
      continue;
    ASSERT_EQ(fuse(F32, F16, toBits(value), toBits(1), 0x8000),
              std::bit_cast<uint16_t>(_Float16(value)));
    ASSERT_EQ(fuse(F32, BF16, toBits(value), toBits(1), 0x8000),
              BFloat::from(value).bits);
  }
}

#ifdef __x86_64__
TEST(Multiply, IgnoresAndKeepsTheHostsModes) {
  unsigned before = _mm_getcsr();
  unsigned modes =
      before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON | _MM_ROUND_UP;
  _mm_setcsr(modes);
  uint32_t subnormal = fuse(F32, F32, 5, 0x3f000000, 0); // 2.5 units
  unsigned after = _mm_getcsr();
  _mm_setcsr(before);
  EXPECT_EQ(subnormal, 2U);
  EXPECT_EQ(after, modes);
}
#endif
