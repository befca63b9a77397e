// Whether a program can do without its schedule: its transform script, and the
// passes of `--pass-pipeline`.

#ifndef GPURUNNER_COMPILER_SCHEDULE_H
#define GPURUNNER_COMPILER_SCHEDULE_H

#include "Options/Options.h"
#include "Support/Source.h"

namespace gpurunner {

/// The options that leave the program as it is written. There are none if it
/// has no schedule, or if that is what gives its kernels their meaning.
std::optional<InputOptions> dropSchedule(const Source &source,
                                         InputOptions options);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_SCHEDULE_H
