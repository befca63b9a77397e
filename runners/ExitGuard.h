// Keeps a library from ending the process before a run has been checked.

#ifndef GPURUNNER_RUNNERS_EXITGUARD_H
#define GPURUNNER_RUNNERS_EXITGUARD_H

#include "Support/Source.h"

namespace gpurunner {

/// While in scope, turns a call of `exit`, `_exit` or the like into `failure`.
/// Only calls from libraries get here: the runtime replaces these functions in
/// compiled code.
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
