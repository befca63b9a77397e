// Hopper's wgmma. It is computed at once, but to the sanitizer it is in flight
// until a thread of its warpgroup has waited for its group.

#ifndef GPURUNNER_CPU_WARPGROUPS_H
#define GPURUNNER_CPU_WARPGROUPS_H

#include "cpu/Caller.h"

namespace gpurunner::cpu {

class Warpgroups {
public:
  static constexpr uint32_t size = 4 * warpSize;

  /// `instruction` is a matrix::Wgmma. The operands are those of
  /// gpurunnerEmulateWgmma(), from `descriptorA` on.
  Status multiply(BlockRun &block, uint32_t first,
                  std::span<const Request> threads);

  // These are for the sanitizer.
  void fence(const Caller &caller) { getProgress(caller).isFenced = true; }
  void commit(const Caller &caller);
  void wait(const Caller &caller, uint32_t numLeft);
  Status useAccumulator(const Caller &caller, int64_t ticket);

private:
  /// How far one thread is, in the sequence of its warpgroup's wgmmas.
  struct Progress {
    /// For each group that it has not waited for, the number issued by its end.
    std::vector<uint32_t> groups;
    uint32_t numRetired = 0;
    /// Whether it has had a `wgmma.fence` since its last wait.
    bool isFenced = false;
  };

  struct Warpgroup {
    std::optional<sanitizer::ThreadGroupId> timeline;
    std::vector<sanitizer::Epoch> issued;
    std::array<Progress, size> threads;
    /// The completion that a thread has last waited for, for others to share.
    sanitizer::Signal retired;
    uint32_t numRetired = 0;
  };

  Warpgroup &getWarpgroup(const Caller &caller) {
    return warpgroups[{caller.block->rank, caller.thread / size}];
  }
  Progress &getProgress(const Caller &caller) {
    return getWarpgroup(caller).threads[caller.thread % size];
  }
  Status track(const Caller &leader, std::span<const Request> threads,
               std::span<char *const> chunksA, std::span<char *const> chunksB);

  std::map<std::pair<uint32_t, uint32_t>, Warpgroup> warpgroups;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_WARPGROUPS_H
