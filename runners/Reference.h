// The run that `--compare-with` holds a program against.

#ifndef GPURUNNER_RUNNERS_REFERENCE_H
#define GPURUNNER_RUNNERS_REFERENCE_H

#include "RunFlags.h"

namespace gpurunner {

inline constexpr const char *referenceSubcommand = "internal-reference";

/// Takes the value of `--compare-with`.
Result<DeviceChoice> parseReferenceDevice(const RunFlags &flags);

/// Runs `source` in a process of its own, with as little of `options` as its
/// meaning allows. `environment` is as it was before any driver started.
Result<Observation> runReference(const Source &source, const RunFlags &flags,
                                 const RunOptions &options,
                                 const std::vector<std::string> &environment);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_REFERENCE_H
