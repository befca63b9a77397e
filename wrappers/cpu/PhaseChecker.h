// The sanitizer's view of one mbarrier: what its phases order, and whether each
// arrival and wait is sure to meet the phase that it meets in this run.

#ifndef GPURUNNER_CPU_PHASECHECKER_H
#define GPURUNNER_CPU_PHASECHECKER_H

#include "cpu/Caller.h"

namespace gpurunner::cpu {

class PhaseChecker {
public:
  PhaseChecker(const Caller &initializer, uint32_t count);

  /// `flags` are ArriveFlags.
  Status arrive(const Caller &caller, uint32_t count, uint32_t flags);
  /// Returns the epoch of a copy that the current phase will wait for.
  sanitizer::Epoch beginCopy(const Caller &caller);
  /// Ends the current phase, after its copies.
  void complete();
  /// `isComplete` is whether the wait's parity is that of the last phase.
  void beginWait(const Caller &caller, bool isComplete);
  /// Lets `caller` acquire the last phase.
  void pass(const Caller &caller);

private:
  using ThreadKey = std::pair<sanitizer::ThreadGroupId, uint32_t>;

  struct Phase {
    std::vector<sanitizer::Access> arrivals;
    bool hasCopies = false;
    /// An op on `ends`, which stands for its completion.
    sanitizer::Epoch end = 0;
  };

  static ThreadKey getKey(const Caller &caller) {
    return {caller.getClock().threadGroup, caller.thread};
  }
  /// The phase `age` before the current one.
  Phase &getPhase(uint64_t age) {
    return phases[(number - age) % phases.size()];
  }
  bool isKnownComplete(const Phase &phase, const Caller &caller) const;
  void suspectEarlyWait();
  void defer(const Caller &caller, const std::string &deed);

  sanitizer::ClusterTracker &tracker;
  SiteId initSite;
  uint32_t initialCount;
  uint64_t number = 0;
  std::array<Phase, 3> phases;
  sanitizer::Signal current, completed;
  sanitizer::ThreadGroupId ends;
  /// A timeline for the copies of each block, by its rank.
  std::map<uint32_t, sanitizer::ThreadGroupId> timelines;
  /// The number of phases that each thread has waited for.
  std::map<ThreadKey, uint64_t> numAwaited;
  /// A wait that passed before any phase had completed, as a producer's first
  /// wait for an empty stage does.
  std::optional<Caller> earlyWaiter;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_PHASECHECKER_H
