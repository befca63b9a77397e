// The client's side of `--resident`.

#ifndef GPURUNNER_RUNNERS_HANDOVER_H
#define GPURUNNER_RUNNERS_HANDOVER_H

#include "Tools/Worker/Worker.h"

namespace gpurunner {

/// Ends the process as the run ended. Returns only if no worker has begun it.
void tryResidentWorker(const Request &request);

/// The same, if the arguments of `run` plainly ask for it. This needs no static
/// constructor to have run, and so cannot parse them.
void tryResidentWorkerEarly(const std::vector<std::string> &arguments);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_HANDOVER_H
