// Converts arrays of floats.

#include "tensorcore/Formats.h"

#include "contracts/MatrixAbi.h"
#include "tensorcore/Lanes.h"

#include <cstdint>

using namespace gpurunner::matrix;

GPURUNNER_INLINE static void convertVectors(const uint32_t *from, Format source,
                                            uint32_t *to, Format target,
                                            unsigned count) {
  for (unsigned i = 0; i < count; i += numLanes)
    store(convert(load(&from[i], count - i), source, target), &to[i],
          count - i);
}

void gpurunner::matrix::convertAll(const uint32_t *from, Element source,
                                   uint32_t *to, Element target,
                                   unsigned count) {
  runVectorized<convertVectors>(from, getFormat(source), to, getFormat(target),
                                count);
}
