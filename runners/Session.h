// One run of the program that a command line names, for `run` and `bench`.

#ifndef GPURUNNER_RUNNERS_SESSION_H
#define GPURUNNER_RUNNERS_SESSION_H

#include "Commands.h"
#include "RunFlags.h"
#include "Tools/Bench/Profile.h"
#include "Tools/Run/Recorder.h"

#include <mutex>
#include <thread>
#include <utility>

namespace gpurunner {

/// Keeps what a program prints, in case that turns out to be wanted.
class HeldOutput : public Output {
public:
  void print(std::string_view text) override {
    std::scoped_lock lock(mutex);
    held += text;
  }
  std::string take() {
    std::scoped_lock lock(mutex);
    return std::exchange(held, {});
  }

private:
  std::mutex mutex;
  std::string held;
};

class Session {
public:
  /// All three outlive the session. `interceptor` may be null.
  Session(RunFlags &flags, Invocation &invocation,
          Interceptor *interceptor = nullptr)
      : flags(flags), invocation(invocation), interceptor(interceptor),
        log({flags.program.dumpDirectory}), cache(flags.cache.open()) {}

  Status run();
  /// Call these two only once run() has got as far as the program.
  const Source &getSource() const { return *source; }
  const Signature &getSignature() const { return execution->getSignature(); }
  /// Whether run() failed only in an `--expect` or `--compare-with` check.
  bool hasMismatch() const { return isMismatch; }
  /// Whether `failure` of run() means that the machine cannot run the program.
  bool isUnsupported(const Failure &failure) const;
  /// What the program passed to `exit`, or 0.
  int getExitStatus() const {
    return execution ? execution->getExitStatus() : 0;
  }

  /// Reports `status` and exits. Returns instead if the process is intact and
  /// either is a reusable worker or has user libraries loaded.
  ExitStatus end(const Status &status);

private:
  Status prepare();
  Status execute();
  Status tryOtherSchedules();
  Result<NamedValues> runToEnd();
  Status runAndCompare(const std::vector<std::string> &environment);
  Status deliver(const NamedValues &values);

  RunFlags &flags;
  Invocation &invocation;
  Interceptor *interceptor;
  StageLog log;
  Cache cache;
  std::optional<Source> source;
  std::jthread watchdog;
  RunOptions options;
  std::optional<Recorder> recorder;
  /// What the runs of tryOtherSchedules() print.
  HeldOutput trialOutput;
  std::unique_ptr<Execution> execution;
  std::optional<Profile> profile;
  bool isMismatch = false;
};

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_SESSION_H
