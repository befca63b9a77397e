// The reference run that `--compare-with` checks a program against.

#ifndef GPURUNNER_RUNNERS_REFERENCE_H
#define GPURUNNER_RUNNERS_REFERENCE_H

#include "RunFlags.h"

namespace gpurunner {

inline constexpr const char *referenceSubcommand = "internal-reference";

Result<DeviceChoice> parseReferenceDevice(const RunFlags &flags);

/// Runs `source` in a child process, keeping only those `options` that affect
/// its semantics. `environment` must predate the start of any driver.
Result<Observation> runReference(const Source &source, const RunFlags &flags,
                                 const RunOptions &options,
                                 const std::vector<std::string> &environment);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_REFERENCE_H
