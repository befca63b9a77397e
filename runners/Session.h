// One run of the program that a command line names, for `run` and `bench`.

#ifndef GPURUNNER_RUNNERS_SESSION_H
#define GPURUNNER_RUNNERS_SESSION_H

#include "Commands.h"
#include "RunFlags.h"
#include "Tools/Bench/Profile.h"
#include "Tools/Run/Recorder.h"

#include <thread>

namespace gpurunner {

class Session {
public:
  /// All three outlive the session. `tap` may be null.
  Session(RunFlags &flags, Invocation &invocation, Tap *tap = nullptr)
      : flags(flags), invocation(invocation), tap(tap),
        log({flags.program.dumpDirectory}), cache(flags.cache.open()) {}

  Status run();
  /// Whether run() failed only because a value was not as it should be.
  bool hasMismatch() const { return isMismatch; }
  /// Whether `failure` of run() means that the machine cannot run the program.
  bool isUnsupported(const Failure &failure) const;
  /// What the program passed to `exit`, or 0.
  int getExitStatus() const {
    return execution ? execution->getExitStatus() : 0;
  }

  /// Reports `status`. It ends the process, unless that is to go on and can.
  ExitStatus end(const Status &status);

private:
  Status prepare();
  Status execute();
  Result<NamedValues> runToEnd();
  Status runAndCompare(const std::vector<std::string> &environment);
  Status deliver(const NamedValues &values);

  RunFlags &flags;
  Invocation &invocation;
  Tap *tap;
  StageLog log;
  Cache cache;
  std::optional<Source> source;
  std::jthread watchdog;
  RunOptions options;
  std::optional<Recorder> recorder;
  std::unique_ptr<Execution> execution;
  std::optional<Profile> profile;
  bool isMismatch = false;
};

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_SESSION_H
