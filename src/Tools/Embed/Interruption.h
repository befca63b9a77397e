// Lets another thread end one call, whether that has begun or waits for its
// turn.

#ifndef GPURUNNER_TOOLS_EMBED_INTERRUPTION_H
#define GPURUNNER_TOOLS_EMBED_INTERRUPTION_H

#include "core/Run.h"

namespace gpurunner {

class Interruption {
public:
  /// Has to be repeated until the call returns.
  void request(const Failure &failure) {
    std::scoped_lock lock(mutex);
    reason = failure;
    if (run)
      run->interrupt(failure);
  }

  /// Fails once there has been a request.
  Status getStatus() {
    std::scoped_lock lock(mutex);
    return reason ? Status(*reason) : Status();
  }
  /// Names the run that the call is in, or none.
  void attach(Run *target) {
    std::scoped_lock lock(mutex);
    run = target;
  }

private:
  std::mutex mutex;
  std::optional<Failure> reason;
  Run *run = nullptr;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_INTERRUPTION_H
