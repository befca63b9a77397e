// Finds the first stage that differs from the first one that runs.

#ifndef GPURUNNER_TOOLS_BISECT_SEARCH_H
#define GPURUNNER_TOOLS_BISECT_SEARCH_H

#include "Tools/Bisect/Finding.h"
#include "Tools/Bisect/Trial.h"

namespace gpurunner::bisect {

/// Fails if there is nothing to compare with: no stage runs, or the first fails
/// or is not deterministic. The failure's sites are in `stages.original`. With
/// `adaptsLimit`, the first run's time sets the limit for the others.
Result<Finding> search(Stages &stages, Trial trial, bool adaptsLimit);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_SEARCH_H
