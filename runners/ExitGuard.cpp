// Intercepts process exit: `exit` and `quick_exit` through their handlers, and
// `_exit` and `_Exit`, which run none, by symbol interposition.

#include "ExitGuard.h"
#include "Report.h"

#include <atomic>
#include <sys/syscall.h>
#include <unistd.h>

using namespace gpurunner;

static constinit std::atomic<ExitGuard *> active = nullptr;

ExitGuard::ExitGuard(Failure failure, const Source &source)
    : failure(std::move(failure)), source(source), process(getpid()) {
  [[maybe_unused]] static int registered =
      std::atexit(trip) | std::at_quick_exit(trip);
  active = this;
}

ExitGuard::~ExitGuard() { active = nullptr; }

void ExitGuard::trip() {
  if (ExitGuard *guard = active; guard && guard->process == getpid()) {
    active = nullptr;
    exitQuickly(report(guard->failure, &guard->source));
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void _exit(int status) {
  // The runner's own threads exit with this status after reporting an error.
  if (status != int(ExitStatus::Failed))
    ExitGuard::trip();
  while (true)
    syscall(SYS_exit_group, status);
}

extern "C" [[gnu::visibility("default")]] void _Exit(int status) noexcept {
  _exit(status);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
