// Shows an observer what the subgroups of a launch execute. The lanes of a
// traced kernel run in lockstep: each in turn up to the next join, after which
// the points that they have passed are the subgroup's instructions.

#ifndef GPURUNNER_CPU_TRACING_H
#define GPURUNNER_CPU_TRACING_H

#include "contracts/Device.h"
#include "core/Range.h"

namespace gpurunner::cpu {

/// A trace point, and what each of the lanes in the mask has passed it.
struct Issue {
  uint32_t point = 0;
  uint64_t lanes = 0;
  std::array<uint64_t, 64> values, extras;
};

class BlockObserver {
public:
  virtual ~BlockObserver() = default;
  virtual void observe(size_t subgroup, const Issue &issue) = 0;
  /// For each contiguous piece of a bulk copy.
  virtual void observeCopy(SiteId site, char *to, char *from, size_t bytes) = 0;
};

/// One thread at a time calls these, but for findCluster().
class LaunchObserver {
public:
  virtual ~LaunchObserver() = default;

  /// The order in which clusters run, as a permutation of their numbers. Within
  /// the trace, it is asked only of a position that wants() has seen.
  virtual int64_t findCluster(int64_t position) const = 0;
  /// Asked once of each position in turn. The trace ends at the first "no".
  virtual bool wants(int64_t position) = 0;
  /// `workgroup` is the memory of the whole cluster.
  virtual std::unique_ptr<BlockObserver> beginBlock(int64_t position,
                                                    Range workgroup) = 0;
  /// Returns whether the remaining clusters should run, without a trace.
  virtual bool endTrace() = 0;
};

/// `kernel` is the CPU device's, and was compiled to be traced.
Result<std::string_view> findTraceTable(Kernel &kernel);
/// Like Queue::launch(), for such a kernel and a queue of its device.
Status launchTraced(Queue &queue, Kernel &kernel, const Launch &launch,
                    std::shared_ptr<LaunchObserver> observer);

/// Gathers the lanes' calls into issues. No lane may pass a point twice between
/// two flushes.
class Tracer {
public:
  explicit Tracer(std::unique_ptr<BlockObserver> observer);

  static void record(uint32_t lane, uint32_t point, uint64_t value,
                     uint64_t extra);
  /// Hands the issues to the observer, in the order of their points.
  void flush(size_t subgroup) const;

  const std::unique_ptr<BlockObserver> observer;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_TRACING_H
