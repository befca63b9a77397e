// Times a launch between two device timestamps, and subtracts most of the
// overhead measured with an empty pair.

#include "Tools/Bench/Sampler.h"
#include "Support/FencedMemory.h"
#include "core/Range.h"

#include <atomic>
#include <chrono>
#include <cmath>

using namespace gpurunner;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A GPU that was idle needs this long to raise its clocks.
static constexpr auto warmUpTime = 30ms;
/// It keeps them up through a pause that is shorter than this.
static constexpr auto coolDownTime = 200ms;
/// Sampling ends when the standard error of the median is this share of it, or
/// when the time is up.
static constexpr double wantedError = 0.003;
static constexpr auto maxTime = 500ms;
static constexpr size_t minSamples = 3, usualSamples = 20, maxSamples = 1000;

/// The share of the overhead to subtract. The rest overlaps the kernel's start,
/// according to Nsight Compute on an H100.
static constexpr double overheadShare = 0.7;

double Samples::getQuantile(double share) const {
  double position = share * double(seconds.size() - 1);
  return std::lerp(seconds[size_t(position)],
                   seconds[size_t(std::ceil(position))],
                   position - std::floor(position));
}

void Samples::add(double sample) {
  seconds.insert(std::ranges::upper_bound(seconds, sample), sample);
}

namespace {
class Sampler {
public:
  explicit Sampler(const Interceptor::Op &op)
      : op(op), queue(*op.queue), launch(*op.launch) {}

  Status copyBuffers();
  Status prepareFlush(size_t cacheBytes);
  /// With `launches` false, this times the timestamps alone.
  Result<double> takeSample(bool launches);
  Status measureOverhead();
  /// A sample, less the overhead.
  Result<double> timeLaunch();

private:
  /// A device copy of a set of overlapping buffers.
  struct Copy {
    Range range;
    bool isWritten = false;
    std::shared_ptr<Memory> memory;
    char *data = nullptr;
  };

  Status flush();

  const Interceptor::Op &op;
  Queue &queue;
  Launch launch;
  std::vector<std::byte> arguments;
  std::vector<Buffer> buffers;
  RangeMap<Copy> copies;
  std::unique_ptr<Memory> filler;
  int64_t fillerBytes = 0;
  Samples overhead;
};
} // namespace

Status Sampler::copyBuffers() {
  for (const Buffer &buffer : launch.buffers) {
    Copy copy{Range::of(buffer), bool(buffer.isWritten)};
    while (Copy *other = copies.findOverlap(copy.range)) {
      copy.isWritten |= other->isWritten;
      copy.range = copy.range.hull(copies.take(*other).range);
    }
    if (!copy.range.empty())
      copies.add(copy);
  }
  for (auto &[begin, copy] : copies) {
    constexpr uintptr_t keptAlignment = 256;
    size_t skew = reinterpret_cast<uintptr_t>(begin) % keptAlignment;
    size_t bytes = skew + copy.range.size();
    GPURUNNER_LET(memory,
                  op.device.sharesHostMemory()
                      ? FencedMemory::allocate(bytes)
                      : op.device.allocate(bytes, MemoryKind::DeviceOnly));
    copy.data = memory->address + skew;
    copy.memory = std::move(memory);
    GPURUNNER_TRY(queue.copy(copy.data, begin, {int64_t(copy.range.size())}));
  }

  arguments.assign(launch.arguments.begin(), launch.arguments.end());
  for (Buffer buffer : launch.buffers) {
    Copy *copy = copies.findOverlap(Range::of(buffer));
    buffer.header = reinterpret_cast<MemRefHeader *>(
        arguments.data() + (reinterpret_cast<std::byte *>(buffer.header) -
                            launch.arguments.data()));
    buffer.header->aligned += copy ? copy->data - copy->range.begin : 0;
    buffers.push_back(buffer);
  }
  launch.arguments = arguments;
  launch.buffers = buffers;
  return {};
}

Status Sampler::prepareFlush(size_t cacheBytes) {
  fillerBytes = int64_t(2 * cacheBytes);
  if (!fillerBytes)
    return {};
  GPURUNNER_LET(memory,
                op.device.allocate(fillerBytes, MemoryKind::DeviceOnly));
  filler = std::move(memory);
  const std::byte pattern[] = {std::byte(1)};
  return queue.fill(filler->address, pattern, {fillerBytes});
}

/// Evicts the cache by reading twice its size. Evicting by writes would leave
/// dirty lines to be written back during the sample.
Status Sampler::flush() {
  int64_t piece = fillerBytes / 64 / 256 * 256;
  for (int64_t from = piece; piece && from + piece <= fillerBytes;
       from += piece)
    GPURUNNER_TRY(queue.copy(filler->address, filler->address + from, {piece}));
  return {};
}

Result<double> Sampler::takeSample(bool launches) {
  if (launches) {
    for (const auto &[begin, copy] : copies)
      if (copy.isWritten)
        GPURUNNER_TRY(
            queue.copy(copy.data, begin, {int64_t(copy.range.size())}));
    GPURUNNER_TRY(flush());
  }
  std::unique_ptr<Timestamp> start, stop;
  GPURUNNER_TRY(queue.batch([&]() -> Status {
    GPURUNNER_LET(before, queue.stamp());
    start = std::move(before);
    if (launches)
      GPURUNNER_TRY(queue.launch(*op.kernel, launch));
    GPURUNNER_LET(after, queue.stamp());
    stop = std::move(after);
    return {};
  }));
  GPURUNNER_TRY(queue.drain());
  return stop->secondsSince(*start);
}

Status Sampler::measureOverhead() {
  while (overhead.seconds.size() < usualSamples) {
    GPURUNNER_LET(seconds, takeSample(/*launches=*/false));
    overhead.add(seconds);
  }
  return {};
}

Result<double> Sampler::timeLaunch() {
  GPURUNNER_LET(seconds, takeSample(/*launches=*/true));
  // The overhead varies, and this sample's was at most the sample itself.
  seconds -= overheadShare * std::min(overhead.getMedian(), seconds);
  constexpr double shortest = 1e-9;
  return std::max(seconds, shortest);
}

static bool isEnough(const Samples &samples, Clock::duration elapsed) {
  size_t count = samples.seconds.size();
  if (count >= maxSamples || (count >= minSamples && elapsed > maxTime))
    return true;
  // For a normal distribution, the median's standard error is 0.93 IQR /
  // sqrt(n).
  return count >= usualSamples &&
         samples.getSpread() < wantedError * std::sqrt(count);
}

Result<Samples> gpurunner::takeSamples(const Interceptor::Op &op,
                                       size_t cacheBytes) {
  Sampler sampler(op);
  GPURUNNER_TRY(sampler.copyBuffers());
  GPURUNNER_TRY(sampler.prepareFlush(cacheBytes));

  // In a sweep, the combination before has left the device warm.
  static std::atomic<Clock::time_point> lastBusy;
  Clock::time_point start = Clock::now();
  bool isWarm = start - lastBusy.load() < coolDownTime;
  do {
    GPURUNNER_TRY(sampler.takeSample(/*launches=*/true));
  } while (!isWarm && Clock::now() - start < warmUpTime);

  GPURUNNER_TRY(sampler.measureOverhead());
  Samples samples;
  for (start = Clock::now(); !isEnough(samples, Clock::now() - start);) {
    GPURUNNER_LET(seconds, sampler.timeLaunch());
    samples.add(seconds);
  }
  lastBusy = Clock::now();
  return samples;
}

Result<double> gpurunner::timeRealLaunch(const Interceptor::Op &op,
                                         size_t cacheBytes) {
  Sampler sampler(op);
  GPURUNNER_TRY(sampler.prepareFlush(cacheBytes));
  GPURUNNER_TRY(sampler.measureOverhead());
  return sampler.timeLaunch();
}
