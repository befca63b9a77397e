// The results of `bench`, and their JSON and table forms.

#ifndef GPURUNNER_TOOLS_BENCH_MEASUREMENT_H
#define GPURUNNER_TOOLS_BENCH_MEASUREMENT_H

#include "contracts/Device.h"

#include "llvm/Support/JSON.h"

namespace gpurunner {

/// One kernel at one launch, with one value for each parameter.
struct Measurement {
  static constexpr const char *ok = "ok", *mismatch = "mismatch",
                              *doesNotFit = "does-not-fit", *failed = "failed";

  std::string kernel;
  std::map<std::string, std::string> defines;
  std::string status = ok;
  /// Why the status is not `ok`. The fields below are then unset.
  std::string reason;

  int64_t line = 0;
  std::vector<int64_t> grid, block;
  /// How often the program made this launch.
  int64_t launches = 0;
  int64_t samples = 0;
  double medianSeconds = 0, minSeconds = 0;
  /// The interquartile range divided by the median.
  double spread = 0;

  KernelResources resources;
  int64_t workgroupBytes = 0;
  /// Each is there if it is known. `arithmetic` is the type of `peakFlops`.
  std::optional<double> bytesPerSecond, peakBytesPerSecond, flops, peakFlops;
  std::string arithmetic;
  std::optional<double> baselineSeconds;
};

struct BenchResult {
  std::string device, deviceName;
  bool isHot = false;
  std::vector<Measurement> measurements;
};

llvm::json::Object toJson(const BenchResult &result);
Result<BenchResult> parseBenchResult(llvm::StringRef text);

/// Sets `baselineSeconds` from the matching measurement in `baseline`, if any.
void addBaseline(BenchResult &result, const BenchResult &baseline);

/// A table of the kernels. A sweep's combinations are ranked, fastest first.
std::string toTable(const BenchResult &result);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_MEASUREMENT_H
