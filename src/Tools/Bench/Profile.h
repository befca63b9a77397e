// `--profile`: the stages, copies and kernels of a run, as a trace for
// Perfetto.

#ifndef GPURUNNER_TOOLS_BENCH_PROFILE_H
#define GPURUNNER_TOOLS_BENCH_PROFILE_H

#include "Support/Stages.h"
#include "Tools/Run/Interceptor.h"

namespace gpurunner {

/// Holds device timestamps, so it must not outlive the device.
class Profile : public Interceptor {
public:
  Status intercept(const Op &op, const std::function<Status()> &issue) override;

  /// In the Trace Event Format. Ops that the device has not timed, such as
  /// unfinished ones, are left out with a warning.
  std::string toJson(const StageLog &log) const;

private:
  using Clock = StageLog::Clock;

  struct Event {
    std::string name;
    /// 0 for the copies that are on no stream.
    size_t stream = 0;
    int64_t bytes = 0;
    std::optional<LaunchShape> shape;
    uint32_t line = 0;
    /// By the device's clock if there is a stream, and else by the host's.
    std::unique_ptr<Timestamp> begin, end;
    Clock::time_point hostBegin, hostEnd;
  };

  Status synchronizeClocks(Device &device);

  /// The same instant on both clocks, to align the two timelines.
  std::unique_ptr<Queue> ownQueue;
  std::unique_ptr<Timestamp> origin;
  Clock::time_point hostOrigin;

  std::map<Token, size_t> streams;
  std::vector<Event> events;
  size_t numDropped = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_PROFILE_H
