// Keeps what a run prints, for `--compare-with`.

#ifndef GPURUNNER_TOOLS_RUN_RECORDER_H
#define GPURUNNER_TOOLS_RUN_RECORDER_H

#include "Support/Capture.h"
#include "Support/Redirection.h"
#include "Tools/Run/Tap.h"
#include "Tools/Values/Printout.h"

#include <mutex>

namespace gpurunner {

/// It watches the launches, to know which kernels print from several threads at
/// once. It outlives the run.
class Recorder : public Tap {
public:
  Status pass(const Op &op, const std::function<Status()> &issue) override;

  /// Between these two, standard output goes nowhere else.
  void start() { redirection.emplace(capture.get()); }
  Result<Printout> stop();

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
