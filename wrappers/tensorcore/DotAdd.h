// The one operation of an H100's tensor cores on floats of up to 32 bits.

#ifndef GPURUNNER_TENSORCORE_DOTADD_H
#define GPURUNNER_TENSORCORE_DOTADD_H

#include "contracts/MatrixAbi.h"

#include <cstdint>

namespace gpurunner::matrix {

/// Adds all k products to each accumulator in one step. The operands are those
/// of `multiply`, with C of the type of D. A row of A has at most 32 bytes,
/// zeros aside, and k is at most 32.
void dotAdd(const Product &product, const uint32_t *a, const uint32_t *b,
            uint32_t *accumulators);

} // namespace gpurunner::matrix

#endif // GPURUNNER_TENSORCORE_DOTADD_H
