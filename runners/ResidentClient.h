// The client's side of `--resident`.

#ifndef GPURUNNER_RUNNERS_RESIDENTCLIENT_H
#define GPURUNNER_RUNNERS_RESIDENTCLIENT_H

#include "Tools/Worker/Channel.h"

namespace gpurunner {

/// Exits with the run's status. Returns only if no worker started the run.
void tryResidentWorker(const Request &request);

/// Calls tryResidentWorker() if a textual scan of the arguments shows that it
/// is safe. This runs before static constructors, so it cannot use the parser.
void tryResidentWorkerEarly(const std::vector<std::string> &arguments);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_RESIDENTCLIENT_H
