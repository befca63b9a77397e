// A fused dot-add, as "MMA-Sim" (arXiv 2511.10909) describes it. The products
// are exact and not normalized. They and the accumulator are aligned to the
// largest exponent, truncated to a fixed number of bits, and summed as
// integers. Only the sum is normalized, and a zero is always positive.

#include "tensorcore/DotAdd.h"

#include "contracts/MatrixAbi.h"
#include "tensorcore/Formats.h"
#include "tensorcore/Lanes.h"
#include "tensorcore/Multiply.h"

#include <cstdint>
#include <cstring>

using namespace gpurunner::matrix;

namespace {

constexpr unsigned maxDepth = 32;

struct Adder {
  Format accumulator;
  /// The bits that are kept of each term, beneath the largest exponent.
  int alignedBits;
  /// The bits that are kept of the sum, beneath its leading one.
  int resultBits;
  Rounding rounding;

  /// Terms are never aligned to less than this.
  constexpr int getLeastExponent() const { return -accumulator.bias - 6; }

  constexpr Format getResult() const {
    Format result = accumulator;
    result.fractionBits = resultBits;
    result.padding = accumulator.fractionBits - resultBits;
    return result;
  }
};

constexpr Format f32 = getFormat(Element::F32), f16 = getFormat(Element::F16);
constexpr Adder wideToF32 = {f32, 25, 23, Rounding::TowardZero};
constexpr Adder wideToF16 = {f16, 25, 10, Rounding::NearestEven};
constexpr Adder fp8ToF32 = {f32, 13, 13, Rounding::TowardZero};
constexpr Adder fp8ToF16 = {f16, 13, 10, Rounding::NearestEven};

/// An unpacked row of A.
struct Row {
  float significands[maxDepth];
  int32_t exponents[maxDepth];
};

/// `magnitude * 2^exponent`, with a sign.
struct Sum {
  Words magnitude;
  Ints negative, exponent;
};

} // namespace

/// Returns the infinities and NaNs that come of the operands; any other lane is
/// finite.
GPURUNNER_INLINE static Floats sumNonFinite(const Row &a, const Unpacked *b,
                                            const Unpacked &c, unsigned depth) {
  Floats sum = exposeNonFinite(c);
  for (unsigned k = 0; k < depth; ++k)
    sum +=
        exposeNonFinite({Floats{} + a.significands[k], splat(a.exponents[k])}) *
        exposeNonFinite(b[k]);
  return sum;
}

/// Returns `c + a * b`, for a vector of columns.
GPURUNNER_INLINE static Sum addRow(const Adder &adder, const Row &a,
                                   const Unpacked *b, const Unpacked &c,
                                   unsigned depth) {
  Ints exponents[maxDepth];
  Ints largest = max(c.exponent, splat(adder.getLeastExponent()));
#pragma GCC unroll 4
  for (unsigned k = 0; k < depth; ++k) {
    exponents[k] = a.exponents[k] + b[k].exponent;
    largest = max(largest, exponents[k]);
  }

  Ints unit = largest - adder.alignedBits, products = {};
#pragma GCC unroll 4
  for (unsigned k = 0; k < depth; ++k)
    products += truncate(a.significands[k] * b[k].significand *
                         powerOfTwo(exponents[k] - unit));
  Ints addend = truncate(c.significand * powerOfTwo(c.exponent - unit));

  // The products fit in 32 bits, but the sum's sign may be a 33rd.
  Ints negative = products < -addend;
  Words sum = Words(products) + Words(addend);
  return {negative ? -sum : sum, negative, unit};
}

GPURUNNER_INLINE static Words packSum(const Adder &adder, const Sum &sum) {
  Words bits =
      pack(sum.magnitude, sum.exponent, adder.getResult(), adder.rounding);
  uint32_t sign = 1U << adder.accumulator.getSignBit();
  return bits | (Words(sum.negative & (bits != 0)) & sign);
}

template <const Adder &adder>
GPURUNNER_INLINE static void addRows(Product product, const uint32_t *a,
                                     const uint32_t *b,
                                     uint32_t *accumulators) {
  unsigned m = product.m, n = product.n, depth = product.k;
  Format formatA = getFormat(product.a), formatB = getFormat(product.b);
  float sign = product.negatesA == product.negatesB ? 1 : -1;
  Row rows[maxRows];
  for (unsigned i = 0; i < m; ++i) {
    for (unsigned k = 0; k < depth; k += numLanes) {
      Unpacked part = unpack(load(&a[i * depth + k], depth - k), formatA);
      part.significand *= sign;
      std::memcpy(&rows[i].significands[k], &part.significand, sizeof(Floats));
      std::memcpy(&rows[i].exponents[k], &part.exponent, sizeof(Ints));
    }
  }

  for (unsigned j = 0; j < n; j += numLanes) {
    Unpacked columns[maxDepth];
    for (unsigned k = 0; k < depth; ++k)
      columns[k] = unpack(load(&b[k * n + j], n - j), formatB);
    // Each step is a long chain of dependences. Short loops let rows overlap.
    Unpacked addends[maxRows];
    for (unsigned i = 0; i < m; ++i)
      addends[i] =
          unpack(load(&accumulators[i * n + j], n - j), adder.accumulator);
    Sum sums[maxRows];
    for (unsigned i = 0; i < m; ++i)
      sums[i] = addRow(adder, rows[i], columns, addends[i], depth);
    for (unsigned i = 0; i < m; ++i) {
      Words bits = packSum(adder, sums[i]);
      if (any(sums[i].exponent > nonFiniteExponent / 2))
        bits = packNonFinite(bits,
                             sumNonFinite(rows[i], columns, addends[i], depth),
                             adder.accumulator);
      store(bits, &accumulators[i * n + j], n - j);
    }
  }
}

void gpurunner::matrix::dotAdd(const Product &product, const uint32_t *a,
                               const uint32_t *b, uint32_t *accumulators) {
  bool isFp8 = getWidth(product.a) == 8, isF16 = product.d == Element::F16;
  if (isFp8 && isF16)
    runVectorized<addRows<fp8ToF16>>(product, a, b, accumulators);
  else if (isFp8)
    runVectorized<addRows<fp8ToF32>>(product, a, b, accumulators);
  else if (isF16)
    runVectorized<addRows<wideToF16>>(product, a, b, accumulators);
  else
    runVectorized<addRows<wideToF32>>(product, a, b, accumulators);
}
