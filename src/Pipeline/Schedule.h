// Whether a program can do without its schedule: its transform script, and the
// passes of `--pass-pipeline`.

#ifndef GPURUNNER_PIPELINE_SCHEDULE_H
#define GPURUNNER_PIPELINE_SCHEDULE_H

#include "Frontend/Source.h"
#include "Pipeline/Options.h"

namespace gpurunner {

/// The options that leave the program as it is written. There are none if it
/// has no schedule, or if that is what gives its kernels their meaning.
std::optional<InputOptions> dropSchedule(const Source &source,
                                         InputOptions options);

} // namespace gpurunner

#endif // GPURUNNER_PIPELINE_SCHEDULE_H
