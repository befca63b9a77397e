// Copies and fills of strided views, as the 2-D operations that queues offer.

#ifndef GPURUNNER_CORE_STRIDED_H
#define GPURUNNER_CORE_STRIDED_H

#include "contracts/Device.h"

namespace gpurunner {

/// The two buffers have the same sizes, none of them 0.
Status copyStrided(Queue &queue, const Buffer &to, const Buffer &from);
/// The same for buffers that may overlap, by way of a `stage` of
/// countDenseBytes().
Status copyThrough(Queue &queue, const Buffer &to, const Buffer &from,
                   char *stage);
size_t countDenseBytes(const Buffer &buffer);

Status fillStrided(Queue &queue, const Buffer &to, const void *element);

} // namespace gpurunner

#endif // GPURUNNER_CORE_STRIDED_H
