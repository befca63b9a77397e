// A tensor core adds several exact products and the accumulator in one step: it
// aligns them to the largest exponent, truncates each to a fixed number of
// bits, sums those as integers, and normalizes once. See "MMA-Sim" (arXiv
// 2511.10909).

#include "tensorcore/Hopper.h"

#include "contracts/MatrixAbi.h"
#include "tensorcore/Formats.h"
#include "tensorcore/Lanes.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

using namespace gpurunner::matrix;

namespace {

constexpr unsigned maxRows = 64, maxDepth = 32;

struct Adder {
  unsigned depth;
  int fractionBits;
  Format result;
  Rounding rounding;
};

struct Row {
  float significands[maxDepth];
  int32_t exponents[maxDepth];
};

} // namespace

GPURUNNER_INLINE static Words dotAdd(const Adder &adder, const Row &a,
                                     const Unpacked *b, const Unpacked &c) {
  Ints largest = c.exponent;
  for (unsigned k = 0; k < adder.depth; ++k)
    largest = max(largest, a.exponents[k] + b[k].exponent);
  Ints unit = largest - adder.fractionBits;
  Ints products = {};
  for (unsigned k = 0; k < adder.depth; ++k)
    products += truncate(a.significands[k] * b[k].significand *
                         powerOfTwo(a.exponents[k] + b[k].exponent - unit));
  Ints addend = truncate(c.significand * powerOfTwo(c.exponent - unit));
  Ints negative = products < -addend;
  Words sum = Words(products) + Words(addend);
  Words bits = pack(negative ? -sum : sum, unit, adder.result, adder.rounding);
  bits |= Words(negative) & 1U << adder.result.getSignBit();
  if (!any(largest > nonFiniteExponent / 2))
    return bits;
  Floats total = exposeNonFinite(c);
  for (unsigned k = 0; k < adder.depth; ++k)
    total +=
        exposeNonFinite({Floats{} + a.significands[k], splat(a.exponents[k])}) *
        exposeNonFinite(b[k]);
  return packNonFinite(bits, total, adder.result);
}

GPURUNNER_INLINE static void multiplyInSteps(const Product &product,
                                             const uint32_t *a,
                                             const uint32_t *b,
                                             uint32_t *accumulators) {
  Format formatA = getFormat(product.a), formatB = getFormat(product.b),
         formatC = getFormat(product.c);
  Adder adder = {std::min<unsigned>(product.k, 256 / getWidth(product.a)), 25,
                 getFormat(product.d),
                 product.d == Element::F16 ? Rounding::NearestEven
                                           : Rounding::TowardZero};
  if (getWidth(product.a) == 8) {
    adder.fractionBits = 13;
    if (product.d == Element::F32)
      adder.result = {8, 13, 127, Format::LargestExponent, 10};
  }
  float sign = product.negatesA == product.negatesB ? 1 : -1;
  for (unsigned first = 0; first < product.k; first += adder.depth) {
    Row rows[maxRows];
    for (unsigned i = 0; i < product.m; ++i) {
      for (unsigned k = 0; k < adder.depth; k += numLanes) {
        auto [significand, exponent] = unpack(
            load(&a[i * product.k + first + k], adder.depth - k), formatA);
        significand *= sign;
        std::memcpy(&rows[i].significands[k], &significand, sizeof(Floats));
        std::memcpy(&rows[i].exponents[k], &exponent, sizeof(Ints));
      }
    }
    for (unsigned j = 0; j < product.n; j += numLanes) {
      unsigned count = product.n - j;
      Unpacked columns[maxDepth];
      for (unsigned k = 0; k < adder.depth; ++k)
        columns[k] =
            unpack(load(&b[(first + k) * product.n + j], count), formatB);
      for (unsigned i = 0; i < product.m; ++i) {
        uint32_t *c = &accumulators[i * product.n + j];
        store(dotAdd(adder, rows[i], columns, unpack(load(c, count), formatC)),
              c, count);
      }
    }
    formatC = getFormat(product.d);
  }
}

void gpurunner::matrix::multiplyAsHopper(const Product &product,
                                         const uint32_t *a, const uint32_t *b,
                                         uint32_t *accumulators) {
  runVectorized<multiplyInSteps>(product, a, b, accumulators);
}
