// Chooses which launches to time, and summarizes their samples.

#include "Tools/Bench/Bench.h"
#include "Target/TargetJson.h"
#include "core/Console.h"

using namespace gpurunner;

/// A launch in a loop may have a new size each time.
static constexpr size_t maxSizesPerLaunch = 8;
/// Each timed launch costs a cache flush and a sync, too slow for a long loop.
static constexpr int64_t maxTimedRealLaunches = 50;
/// Vulkan does not report the cache size.
static constexpr size_t assumedCacheBytes = size_t(50) << 20;

Status Bench::sample(const Op &op, const std::function<Status()> &issue,
                     Series &series) const {
  size_t cacheBytes = options.isHot       ? 0
                      : device.cacheBytes ? device.cacheBytes
                                          : assumedCacheBytes;
  GPURUNNER_TRY(op.queue->drain());
  if (!series.isRepeatable) {
    GPURUNNER_LET(seconds, timeRealLaunch(op, cacheBytes));
    series.samples.add(seconds);
    return {};
  }
  op.console->setMuted(true);
  Result<Samples> samples = takeSamples(op, cacheBytes);
  op.console->setMuted(false);
  GPURUNNER_TRY(samples);
  series.samples = std::move(*samples);
  return issue();
}

/// Fills in the fields that do not depend on the samples.
Result<Measurement> Bench::describe(const Op &op) const {
  const Launch &launch = *op.launch;
  GPURUNNER_LET(resources, op.kernel->describe(launch.shape));
  Measurement one{
      .kernel = launch.info->name,
      .line = launch.site->line,
      .grid = {launch.shape.grid.begin(), launch.shape.grid.end()},
      .block = {launch.shape.block.begin(), launch.shape.block.end()},
      .resources = resources,
      .workgroupBytes = launch.info->staticWorkgroupBytes +
                        launch.shape.dynamicWorkgroupBytes,
      .arithmetic = launch.info->arithmetic};
  Chip chip = device.target.chip.value_or(Chip());
  if (chip.bytesPerSecond)
    one.peakBytesPerSecond = chip.bytesPerSecond;
  if (int64_t rate = chip.peakRates[one.arithmetic])
    one.peakFlops = rate;
  return one;
}

void Bench::summarize(const Samples &samples, Measurement &one) const {
  one.samples = std::ssize(samples.seconds);
  one.medianSeconds = samples.getMedian();
  one.minSeconds = samples.seconds.front();
  one.spread = samples.getSpread();
  if (options.bytes > 0)
    one.bytesPerSecond = options.bytes / one.medianSeconds;
  if (options.flops > 0)
    one.flops = options.flops / one.medianSeconds;
}

Status Bench::intercept(const Op &op, const std::function<Status()> &issue) {
  if (!op.launch)
    return issue();
  std::vector<int64_t> sizes;
  llvm::append_range(sizes, op.launch->shape.grid);
  llvm::append_range(sizes, op.launch->shape.block);
  for (const Buffer &buffer : op.launch->buffers)
    llvm::append_range(sizes, buffer.sizes());

  auto &known = seen[op.launch->site];
  if (!known.contains(sizes)) {
    if (known.size() == maxSizesPerLaunch)
      return issue();
    GPURUNNER_LET(described, describe(op));
    known[sizes] = {.measurement = measurements.size(),
                    .isRepeatable = llvm::is_contained(traits.selfContained,
                                                       op.getQualifiedName())};
    measurements.push_back(std::move(described));
  }
  Series &series = known[sizes];
  Measurement &one = measurements[series.measurement];
  if (++one.launches > (series.isRepeatable ? 1 : maxTimedRealLaunches))
    return issue();
  GPURUNNER_TRY(sample(op, issue, series));
  summarize(series.samples, one);
  return {};
}

BenchResult Bench::takeResult() {
  return {device.name.empty() ? "" : getName(device.target.kind), device.name,
          options.isHot, std::move(measurements)};
}
