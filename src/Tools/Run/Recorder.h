// Keeps what a run prints, for `--compare-with` and `bisect`.

#ifndef GPURUNNER_TOOLS_RUN_RECORDER_H
#define GPURUNNER_TOOLS_RUN_RECORDER_H

#include "Support/Capture.h"
#include "Support/Redirection.h"
#include "Tools/Run/Execution.h"
#include "Tools/Values/Delivery.h"

#include <mutex>

namespace gpurunner {

/// Observes launches, to know which kernels print in a nondeterministic order.
/// It must outlive the run.
class Recorder : public Interceptor {
public:
  Status intercept(const Op &op, const std::function<Status()> &issue) override;

  /// Standard output is captured from start() to stop().
  void start() { redirection.emplace(capture.get()); }
  Result<Printout> stop();
  /// Runs `execution`, which has this interceptor, between the two.
  Result<Observation> observe(Execution &execution);

private:
  void print(const DeviceImage &image, std::string_view text);

  Capture capture;
  std::optional<Redirection> redirection;

  /// A device may print from a thread of its own.
  std::mutex mutex;
  std::set<const DeviceImage *> concurrentImages;
  std::vector<Printout::Piece> unordered;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_RUN_RECORDER_H
