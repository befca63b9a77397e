// Forwards a run to the resident worker, and exits with its status.

#include "ResidentClient.h"
#include "Report.h"
#include "Tools/Worker/Resident.h"
#include "Tools/Worker/Worker.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <fcntl.h>

using namespace gpurunner;
using llvm::StringRef;

static bool mentions(const std::vector<std::string> &arguments,
                     std::initializer_list<StringRef> words) {
  return llvm::any_of(arguments, [&](StringRef argument) {
    return llvm::any_of(
        words, [&](StringRef word) { return argument.contains(word); });
  });
}

void gpurunner::tryResidentWorker(const Request &request) {
  static bool hasTried = false;
  // These paths would resolve to different files in the worker.
  if (std::exchange(hasTried, true) || request.directory.empty() ||
      mentions(request.arguments, {"/dev/fd/", "/proc/self/", "/dev/tty"}))
    return;
  // A closed descriptor cannot be passed over a socket.
  for (int file : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(file, F_GETFD) < 0)
      return;
  if (mayUseCusparse(request))
    return;
  std::optional<Outcome> outcome = resident::forwardRequest(request);
  if (!outcome)
    return;
  if (outcome->signal == SIGPIPE)
    std::raise(SIGPIPE);
  if (outcome->signal)
    _exit(int(report(Failure(ExitStatus::Failed,
                             "the worker ended with " + describe(*outcome)))));
  _exit(outcome->status);
}

void gpurunner::tryResidentWorkerEarly(
    const std::vector<std::string> &arguments) {
  bool isAsked = llvm::is_contained(arguments, "--resident") ||
                 StringRef(std::getenv("MLIR_GPU_RUNNER_RESIDENT")) == "1";
  if (isAsked && !mentions(arguments, {"-resident=", "-shared-libs", "-watch",
                                       "-help", "${", "-version"}))
    tryResidentWorker(Request::inherit(arguments));
}
