// Bulk async-groups: the copies out of workgroup memory that threads wait for.

#ifndef GPURUNNER_CPU_COPYGROUPS_H
#define GPURUNNER_CPU_COPYGROUPS_H

#include "cpu/BulkCopy.h"

#include <deque>

namespace gpurunner::cpu {

class CopyGroups {
public:
  Status issue(const Caller &caller, BulkCopy copy);
  void commit(const Caller &caller) { ++getQueue(caller).numGroups; }
  /// Waits for all of the thread's groups but the last `numLeft`.
  void wait(const Caller &caller, uint32_t numLeft, bool onlyForReads);
  /// Performs the copies that nothing has waited for. Returns whether any was.
  bool flush();

private:
  /// Values of one thread's copies, each with its group, the oldest first.
  template <typename T>
  using ByGroup = std::deque<std::pair<uint64_t, T>>;

  /// For the sanitizer: either the reads or the writes of those copies.
  struct Timeline {
    sanitizer::Epoch begin(const Caller &caller, uint64_t group);
    void waitBelow(const Caller &caller, uint64_t end);

    std::optional<sanitizer::ThreadGroupId> id;
    ByGroup<sanitizer::Epoch> pending;
  };

  struct Queue {
    uint64_t numGroups = 0;
    ByGroup<BulkCopy> copies;
    Timeline reads, writes;
  };

  Queue &getQueue(const Caller &caller) {
    return queues[{caller.block->rank, caller.thread}];
  }

  std::map<std::pair<uint32_t, uint32_t>, Queue> queues;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_COPYGROUPS_H
