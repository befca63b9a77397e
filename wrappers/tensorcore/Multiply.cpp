// Products of integers, and chains of fused multiply-adds.

#include "tensorcore/Multiply.h"

#include "contracts/MatrixAbi.h"
#include "tensorcore/Formats.h"
#include "tensorcore/Hopper.h"
#include "tensorcore/Lanes.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

using namespace gpurunner::matrix;

namespace {

constexpr unsigned maxDepth = 256;

/// Sets aside any modes that the program has given the host's floats.
class DefaultFloatModes {
#ifdef __x86_64__
public:
  DefaultFloatModes() {
    if (isChanged())
      _mm_setcsr(_MM_MASK_MASK);
  }
  ~DefaultFloatModes() {
    if (isChanged())
      _mm_setcsr(saved);
  }

private:
  bool isChanged() const { return (saved & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK; }

  unsigned saved = _mm_getcsr();
#endif
};

struct IntegerArithmetic {
  GPURUNNER_INLINE static Words widen(Words bits, Element element, bool) {
    unsigned unused = 32 - getWidth(element);
    if (element == Element::S8 || element == Element::S4)
      return Words(Ints(bits << unused) >> unused);
    return bits << unused >> unused;
  }

  GPURUNNER_INLINE static Words
  dotAdd(const Product &product, const uint32_t *a, const Words *b, Words c) {
    Words dot = {};
    for (unsigned k = 0; k < product.k; ++k)
      dot += product.xors ? a[k] ^ b[k] : a[k] * b[k];
    Words sum = c + dot;
    if (!product.saturates)
      return sum;
    Words limit = (c >> 31) + std::numeric_limits<int32_t>::max();
    return Ints((c ^ sum) & (dot ^ sum)) < 0 ? limit : sum;
  }
};

struct FusedArithmetic {
  GPURUNNER_INLINE static Words widen(Words bits, Element element,
                                      bool negates) {
    if (element != Element::F32)
      bits = convert(bits, getFormat(element), getFormat(Element::F32));
    return bits ^ uint32_t(negates) << 31;
  }

  GPURUNNER_INLINE static Words
  dotAdd(const Product &product, const uint32_t *a, const Words *b, Words c) {
    auto sum = Floats(widen(c, product.c, false));
    for (unsigned k = 0; k < product.k; ++k)
      for (unsigned lane = 0; lane < numLanes; ++lane)
        sum[lane] =
            std::fma(std::bit_cast<float>(a[k]), Floats(b[k])[lane], sum[lane]);
    if (product.d == Element::F32)
      return Words(sum);
    return convert(Words(sum), getFormat(Element::F32), getFormat(product.d));
  }
};

} // namespace

/// Widens each element once, and computes a vector of columns at a time.
template <typename Kind>
GPURUNNER_INLINE static void multiplyWidened(Product product, const uint32_t *a,
                                             const uint32_t *b,
                                             uint32_t *accumulators) {
  unsigned m = product.m, n = product.n, depth = product.k;
  uint32_t rows[maxRows * maxDepth];
  for (unsigned i = 0; i < m * depth; i += numLanes)
    store(Kind::widen(load(&a[i], m * depth - i), product.a, product.negatesA),
          &rows[i], numLanes);

  for (unsigned j = 0; j < n; j += numLanes) {
    Words columns[maxDepth];
    for (unsigned k = 0; k < depth; ++k)
      columns[k] =
          Kind::widen(load(&b[k * n + j], n - j), product.b, product.negatesB);
    for (unsigned i = 0; i < m; ++i) {
      uint32_t *c = &accumulators[i * n + j];
      store(Kind::dotAdd(product, &rows[i * depth], columns, load(c, n - j)), c,
            n - j);
    }
  }
}

/// Returns `a * b + c`. Of several NaNs, it passes on the one that an H100
/// does.
GPURUNNER_INLINE static uint64_t fuse(uint64_t a, uint64_t b, uint64_t c) {
  constexpr uint64_t quiet = 1ULL << 51, invalid = 0xfff8ULL << 48;
  double result = std::fma(std::bit_cast<double>(a), std::bit_cast<double>(b),
                           std::bit_cast<double>(c));
  uint64_t nan = invalid;
  for (uint64_t operand : {a, c, b})
    nan = std::isnan(std::bit_cast<double>(operand)) ? operand | quiet : nan;
  return std::isnan(result) ? nan : std::bit_cast<uint64_t>(result);
}

GPURUNNER_INLINE static void multiplyDoubles(const Product &product,
                                             const uint64_t *a,
                                             const uint64_t *b,
                                             uint64_t *accumulators) {
  unsigned m = product.m, n = product.n, depth = product.k;
  uint64_t sign = uint64_t(product.negatesA != product.negatesB) << 63;
  for (unsigned i = 0; i < m; ++i)
    for (unsigned k = 0; k < depth; ++k)
      for (unsigned j = 0; j < n; ++j)
        accumulators[i * n + j] = fuse(a[i * depth + k] ^ sign, b[k * n + j],
                                       accumulators[i * n + j]);
}

void gpurunner::matrix::multiply(const Product &product, const uint32_t *a,
                                 const uint32_t *b, uint32_t *accumulators) {
  [[maybe_unused]] DefaultFloatModes modes;
  if (product.d == Element::S32)
    runVectorized<multiplyWidened<IntegerArithmetic>>(product, a, b,
                                                      accumulators);
  else if (product.arithmetic == Arithmetic::Fused)
    runVectorized<multiplyWidened<FusedArithmetic>>(product, a, b,
                                                    accumulators);
  else
    multiplyAsHopper(product, a, b, accumulators);
}

void gpurunner::matrix::multiply(const Product &product, const uint64_t *a,
                                 const uint64_t *b, uint64_t *accumulators) {
  [[maybe_unused]] DefaultFloatModes modes;
  runVectorized<multiplyDoubles>(product, a, b, accumulators);
}
