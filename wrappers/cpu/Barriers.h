// NVIDIA's named barriers and cluster barrier, as the PTX ISA defines them.

#ifndef GPURUNNER_CPU_BARRIERS_H
#define GPURUNNER_CPU_BARRIERS_H

#include "cpu/Caller.h"

#include <deque>

namespace gpurunner::cpu {

/// `bar.sync`, `bar.arrive` and `bar.red`, which count whole warps.
class NamedBarriers {
public:
  /// `lanes` are a warp's threads, less those that have exited. Of them,
  /// `numTrue` have a predicate that holds.
  Status arrive(std::span<const Caller> lanes, uint32_t id, uint32_t count,
                bool waits, uint32_t numTrue);
  /// Completes those that only threads which have exited are missing from.
  bool update();
  std::optional<Failure> explainHang() const;

private:
  struct Barrier {
    /// The first to arrive, and the count that it gave.
    Caller first;
    uint32_t count = 0;
    uint32_t numWarps = 0, numThreads = 0, numTrue = 0;
    std::vector<Caller> waiters;
    sanitizer::Signal signal;
    /// For the sanitizer, one for each warp.
    std::vector<sanitizer::Access> arrivals;

    bool isComplete() const;
  };

  /// A block's rank, and an id.
  using Key = std::pair<uint32_t, uint32_t>;

  Status checkPhase(const Caller &caller, Key key, const Barrier &barrier);
  void close(Key key, Barrier &barrier);

  /// Those at which a warp has arrived.
  std::map<Key, Barrier> open;
  /// The arrivals that last completed each.
  std::map<Key, std::vector<sanitizer::Access>> lastArrivals;
};

/// `barrier.cluster`, which expects all threads that have not exited.
class ClusterBarrier {
public:
  Status arrive(const Caller &caller, bool isRelaxed);
  Status wait(const Caller &caller);
  void update(const std::deque<BlockRun> &blocks);

private:
  void pass(const Caller &caller) const;

  uint64_t phase = 0;
  /// The phase of each thread's last arrival, until it has waited for that.
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> arrivals;
  std::vector<Caller> arrived, waiters;
  sanitizer::Signal current, completed;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_BARRIERS_H
