// `--watch`: runs a file in a worker whenever it is saved.

#ifndef GPURUNNER_TOOLS_WORKER_WATCH_H
#define GPURUNNER_TOOLS_WORKER_WATCH_H

#include "Tools/Worker/Channel.h"

namespace gpurunner {

/// Runs `request` now and after each save of `file`. A save ends a run that is
/// still going. It returns only if it cannot go on watching.
Status watch(const std::string &file, const Request &request);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_WORKER_WATCH_H
