// The H100's arithmetic on floats of up to 32 bits.

#ifndef GPURUNNER_TENSORCORE_HOPPER_H
#define GPURUNNER_TENSORCORE_HOPPER_H

#include "contracts/MatrixAbi.h"

#include <cstdint>

namespace gpurunner::matrix {

/// The operands are those of `multiply`.
void multiplyAsHopper(const Product &product, const uint32_t *a,
                      const uint32_t *b, uint32_t *accumulators);

} // namespace gpurunner::matrix

#endif // GPURUNNER_TENSORCORE_HOPPER_H
