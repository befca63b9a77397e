// Says in words what a line does wrong, and what would mend it.

#ifndef GPURUNNER_TOOLS_ANALYZE_ADVICE_H
#define GPURUNNER_TOOLS_ANALYZE_ADVICE_H

#include "Tools/Analyze/Profile.h"

namespace gpurunner::analysis {

/// Sets the pattern, the remedy and the example of `line` from its worst point.
void advise(const Profile &profile, size_t point, const KernelReport &kernel,
            LineReport &line);

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_ADVICE_H
