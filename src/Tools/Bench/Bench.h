// Times each kernel as a program launches it.

#ifndef GPURUNNER_TOOLS_BENCH_BENCH_H
#define GPURUNNER_TOOLS_BENCH_BENCH_H

#include "Tools/Bench/Measurement.h"
#include "Tools/Bench/Sampler.h"

namespace gpurunner {

/// A launch is first repeated on copies of its buffers, and then made for real,
/// so the program goes on as if it had not been timed. If the kernel may write
/// to other memory, the real launches are the only samples.
class Bench : public Interceptor {
public:
  struct Options {
    /// Whether a sample may find its data in the device's cache.
    bool isHot = false;
    /// What one launch moves and computes, or 0.
    double bytes = 0, flops = 0;
  };

  explicit Bench(Options options) : options(options) {}

  void setDevice(const DeviceDescription &description) override {
    device = description;
  }
  KernelTraits *getKernelTraits() override { return &traits; }
  Status intercept(const Op &op, const std::function<Status()> &issue) override;

  BenchResult takeResult();

private:
  /// A launch in the source, at one size.
  struct Series {
    size_t measurement = 0;
    Samples samples;
    bool isRepeatable = false;
  };

  /// Also makes the real launch.
  Status sample(const Op &op, const std::function<Status()> &issue,
                Series &series) const;
  Result<Measurement> describe(const Op &op) const;
  void summarize(const Samples &samples, Measurement &one) const;

  Options options;
  DeviceDescription device;
  KernelTraits traits;
  std::vector<Measurement> measurements;
  /// By the site and the sizes.
  std::map<const Site *, std::map<std::vector<int64_t>, Series>> seen;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_BENCH_H
