// Most matrix instructions are one dot-add. The others are what ptxas 13.0
// expands them to for sm_90, whose order of operations shows in the result.

#include "tensorcore/Hopper.h"

#include "contracts/MatrixAbi.h"
#include "tensorcore/DotAdd.h"
#include "tensorcore/Formats.h"

#include <algorithm>
#include <bit>
#include <cstdint>

using namespace gpurunner::matrix;

/// The most elements in an operand of the instructions that are expanded.
constexpr unsigned maxElements = 16 * 64;

namespace {

/// A copy of a matrix, in another format.
struct Converted {
  Converted(const uint32_t *from, Element source, Element target,
            unsigned count) {
    convertAll(from, source, words, target, count);
  }

  /// The format must be f32.
  float operator[](unsigned i) const { return std::bit_cast<float>(words[i]); }

  uint32_t words[maxElements];
};

} // namespace

/// Runs two dot-adds, which take `run` elements along k in turns.
static void addInHalves(Product product, unsigned run, const uint32_t *a,
                        const uint32_t *b, uint32_t *accumulators) {
  product.k /= 2;
  unsigned m = product.m, n = product.n, depth = product.k;
  for (unsigned first : {0U, run}) {
    uint32_t halfA[maxElements], halfB[maxElements];
    for (unsigned k = 0; k < depth; ++k) {
      unsigned source = first + 2 * k - k % run;
      for (unsigned i = 0; i < m; ++i)
        halfA[i * depth + k] = a[i * 2 * depth + source];
      std::copy_n(&b[source * n], n, &halfB[k * n]);
    }
    dotAdd(product, halfA, halfB, accumulators);
  }
}

/// Only `wgmma` reaches the fp8 units. `mma.sync` converts to f16, runs two
/// dot-adds from zero, and adds C with an ordinary instruction.
static void multiplyFp8AsF16(Product product, const uint32_t *a,
                             const uint32_t *b, uint32_t *accumulators) {
  unsigned count = product.m * product.n;
  Converted wideA(a, product.a, Element::F16, product.m * product.k);
  Converted wideB(b, product.b, Element::F16, product.k * product.n);
  product.a = product.b = Element::F16;
  uint32_t sums[maxElements];
  std::fill_n(sums, count, 0);
  addInHalves(product, 2, wideA.words, wideB.words, sums);

  Converted c(accumulators, product.c, Element::F32, count);
  Converted dots(sums, product.d, Element::F32, count);
  for (unsigned i = 0; i < count; ++i)
    sums[i] = std::bit_cast<uint32_t>(dots[i] + c[i]);
  convertAll(sums, Element::F32, accumulators, product.d, count);
}

void gpurunner::matrix::multiplyAsHopper(const Product &product,
                                         const uint32_t *a, const uint32_t *b,
                                         uint32_t *accumulators) {
  bool isWarp = product.arithmetic == Arithmetic::HopperWarp;
  if (isWarp && getWidth(product.a) == 8)
    return multiplyFp8AsF16(product, a, b, accumulators);
  // Of tf32's shapes, only that of `wmma` is so wide.
  if (isWarp && product.a == Element::TF32 && product.n == 16)
    return addInHalves(product, 4, a, b, accumulators);

  if (product.c != product.d)
    convertAll(accumulators, product.c, accumulators, product.d,
               product.m * product.n);
  dotAdd(product, a, b, accumulators);
}
