// Repeats one launch until its time is known.

#ifndef GPURUNNER_TOOLS_BENCH_SAMPLER_H
#define GPURUNNER_TOOLS_BENCH_SAMPLER_H

#include "Tools/Run/Interceptor.h"

namespace gpurunner {

struct Samples {
  double getMedian() const { return getQuantile(0.5); }
  double getSpread() const {
    return (getQuantile(0.75) - getQuantile(0.25)) / getMedian();
  }
  double getQuantile(double share) const;
  void add(double sample);

  /// In rising order.
  std::vector<double> seconds;
};

/// `op` is a launch whose queue is idle. Before each sample, a cache of
/// `cacheBytes` is flushed.
Result<Samples> takeSamples(const Interceptor::Op &op, size_t cacheBytes);
/// The same for a launch that cannot be repeated. This makes it for real, once.
Result<double> timeRealLaunch(const Interceptor::Op &op, size_t cacheBytes);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_SAMPLER_H
