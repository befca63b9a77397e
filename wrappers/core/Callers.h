// Adds the calls that led to a failure to its notes.

#ifndef GPURUNNER_CORE_CALLERS_H
#define GPURUNNER_CORE_CALLERS_H

#include "contracts/Diagnostic.h"

#include <span>

namespace gpurunner {

/// `frames` are an op and the calls that led to it, the innermost first, as
/// indices into `sites`. Lists the calls after the error or the note that is at
/// that op, if there is one. For a kernel, its `launch` then ends the list.
void noteCallers(Failure &failure, std::span<const SiteId> frames,
                 std::span<const Site> sites, const Site &launch = {});

} // namespace gpurunner

#endif // GPURUNNER_CORE_CALLERS_H
