// Runs code that may crash or hang in a process of its own.

#ifndef GPURUNNER_TOOLS_BISECT_ISOLATION_H
#define GPURUNNER_TOOLS_BISECT_ISOLATION_H

#include "Tools/Values/Delivery.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpurunner::bisect {

/// Calls `body` in a fork of this process, which must have no other threads and
/// no open device. A crash fails, as does a call that takes over `seconds` (0:
/// no limit). The child has no standard input, and its output is not shown.
Result<Observation> isolate(llvm::function_ref<Result<Observation>()> body,
                            double seconds);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_ISOLATION_H
