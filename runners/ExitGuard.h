// Keeps a library from ending the process before a run has been checked.

#ifndef GPURUNNER_RUNNERS_EXITGUARD_H
#define GPURUNNER_RUNNERS_EXITGUARD_H

#include "Support/Source.h"

namespace gpurunner {

/// While it lives, a call of `exit` or of one of its siblings reports `failure`
/// and ends the process with that status. A program's own calls never get that
/// far, since the runtime stands in for those functions.
class ExitGuard {
public:
  ExitGuard(Failure failure, const Source &source);
  ExitGuard(const ExitGuard &) = delete;
  ~ExitGuard();

  /// Returns if there is no guard.
  static void trip();

private:
  Failure failure;
  const Source &source;
  /// A child of `fork` may exit as it likes.
  pid_t process;
};

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_EXITGUARD_H
