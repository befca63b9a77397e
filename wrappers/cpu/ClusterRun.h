// Runs the blocks of one cluster, which share a host thread.

#ifndef GPURUNNER_CPU_CLUSTERRUN_H
#define GPURUNNER_CPU_CLUSTERRUN_H

#include "cpu/Barriers.h"
#include "cpu/CopyGroups.h"
#include "cpu/MBarriers.h"
#include "cpu/Warpgroups.h"

#include <deque>

namespace gpurunner::cpu {

/// The memory and state of a cluster, reused from cluster to cluster. In a
/// launch without clusters, each block is one.
class ClusterRun {
public:
  enum class Outcome : uint8_t {
    Finished,
    /// It may be waiting for another cluster, which should be scheduled.
    Spinning,
    /// It lets other clusters make their atomic accesses first.
    Preempted,
    Deadlocked,
  };

  /// The blocks along each axis that must run together.
  static Dim3 getSize(const KernelLaunch &launch);

  /// The clusters of a grid are numbered with x changing fastest, unless the
  /// launch has an observer.
  void begin(KernelLaunch &launch, int64_t number);
  /// Runs until it finishes, deadlocks, has been preempted `numTurns` times, or
  /// has spun for a time slice, which may be brief. After a failure, that is in
  /// `failure` and it has Finished.
  Outcome proceed(unsigned numTurns = 1, bool isBrief = false);

  /// Whether that is how it last stopped.
  bool isPreempted() const { return lastOutcome == Outcome::Preempted; }

  /// A hash of its state, which changes while it makes progress.
  uint64_t fingerprint() const;
  Failure describeDeadlock() const;
  /// The block that ran last.
  const BlockRun &getLast() const { return blocks[last]; }

  /// The cluster whose threads this host thread runs.
  static ClusterRun &getCurrent() { return *current; }
  /// The block in whose workgroup memory `address` is, or else `fallback`.
  BlockRun &findOwner(const char *address, BlockRun &fallback);
  /// The place of `address` in the block with `rank`.
  Result<char *> map(const Caller &caller, char *address, uint32_t rank);

  int64_t number = 0;
  std::deque<BlockRun> blocks;
  std::optional<Failure> failure;
  std::optional<sanitizer::ClusterTracker> tracker;

  /// The state of the emulated hardware.
  struct Units {
    NamedBarriers namedBarriers;
    ClusterBarrier clusterBarrier;
    MBarriers mbarriers;
    CopyGroups copyGroups;
    Warpgroups warpgroups;
  } units;

private:
  struct Free {
    void operator()(char *memory) const { std::free(memory); }
  };

  Result<Outcome> runCoroutines(unsigned spinsLeft);
  Result<bool> runRound();
  size_t count(Wait wait) const;

  static inline thread_local ClusterRun *current = nullptr;

  KernelLaunch *launch = nullptr;
  /// All the blocks' memory is in one piece, so that 32 bits can address it.
  std::unique_ptr<char, Free> memory;
  size_t capacity = 0;
  size_t last = 0;
  Outcome lastOutcome = Outcome::Finished;
  /// Whether a thread has spun in this turn.
  bool hasSpun = false;
  /// What is left of Schedule::getBudget().
  int64_t budget = 0;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_CLUSTERRUN_H
