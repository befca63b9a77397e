// The arithmetic of one matrix instruction.

#ifndef GPURUNNER_TENSORCORE_MULTIPLY_H
#define GPURUNNER_TENSORCORE_MULTIPLY_H

#include "contracts/MatrixAbi.h"

#include <cstdint>

namespace gpurunner::matrix {

constexpr unsigned maxRows = 64;

/// `a` (m x k), `b` (k x n) and `accumulators` (m x n) are row-major, with the
/// bits of one element in the low end of each word; the rest is ignored.
/// `accumulators` holds C, and receives D. The shape is that of an
/// instruction. The host's rounding and flush modes do not matter.
void multiply(const Product &product, const uint32_t *a, const uint32_t *b,
              uint32_t *accumulators);

/// The same for f64.
void multiply(const Product &product, const uint64_t *a, const uint64_t *b,
              uint64_t *accumulators);

} // namespace gpurunner::matrix

#endif // GPURUNNER_TENSORCORE_MULTIPLY_H
