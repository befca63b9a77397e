// The sanitizer's state for one block: thread epochs, barrier arrivals and
// pending async copies.

#ifndef GPURUNNER_SANITIZER_BLOCKTRACKER_H
#define GPURUNNER_SANITIZER_BLOCKTRACKER_H

#include "sanitizer/ClusterTracker.h"
#include "sanitizer/PrivateMemory.h"

namespace gpurunner::sanitizer {

class BlockTracker {
public:
  /// `workgroup` is all the block's workgroup memory.
  BlockTracker(ClusterTracker &cluster, int64_t number, uint32_t subgroupSize,
               Range workgroup);

  /// The block whose thread is running on this host thread, or null.
  static BlockTracker *current() { return currentBlock; }
  void enter(size_t thread);
  static void leave() { currentBlock = nullptr; }
  Checker::Accessor getAccessor() {
    return {threads[running],
            /*isHost=*/false,
            /*hasConcurrency=*/true,
            subgroupSize,
            &launch.deferredFinding,
            cluster.hasSeveralBlocks() ? &cluster : nullptr};
  }

  PrivateMemory &getPrivateMemory() { return privateMemories[running]; }

  /// See Shadow::isRedundantRead().
  bool isRedundantRead(char *address, size_t bytes, SiteId site) {
    Region *region = checker.regions.find(address, site);
    return region && !region->isFreed &&
           region->shadow.isRedundantRead(threads[running],
                                          address - region->range.begin, bytes,
                                          subgroupSize, checker.history);
  }

  void passBarrier();
  /// For the lanes in `mask` of the subgroup that starts with thread `first`.
  void syncLanes(size_t first, uint64_t mask);

  // These implement calls of RuntimeCalls.def for the running thread.
  void expectPartialOrder() { threads[running].expectsPartialOrder = true; }
  void startCopy(Range to, SiteId site);
  void commitCopies() { ++copies[running].numGroups; }
  void awaitCopies(uint32_t numLeft);
  /// Waits for all the thread's copies, and leaves their groups as they are.
  void awaitAllCopies();
  void arrive(const char *op, uint64_t iterationHash, const char *address) {
    arrivals[running] = {op, iterationHash, address};
  }

  /// Whether two threads waiting in one op are in the same loop iteration.
  bool areInSameIteration(size_t one, size_t other) const {
    return arrivals[one].iterationHash == arrivals[other].iterationHash;
  }

  /// Says that only `present` of the `wanted` threads reach the op in which
  /// `thread` waits.
  Failure reportDivergence(size_t thread, SiteId site, size_t present,
                           size_t wanted) const;

  ClusterTracker &cluster;
  LaunchTracker &launch;
  const std::span<Thread> threads;

private:
  struct Arrival {
    const char *op = "gpu.barrier";
    uint64_t iterationHash = 0;
    /// In the kernel, into which all that waits is inlined.
    const char *address = nullptr;
  };

  /// The async copies that one thread has not waited for, the oldest first.
  struct Copies {
    struct Copy {
      Range to;
      Access write;
      uint64_t group;
    };
    std::vector<Copy> pending;
    uint64_t numGroups = 0;
  };

  void replaceWrite(Range range, Access from, Access to);
  void awaitGroupsBelow(uint64_t end);

  static inline thread_local BlockTracker *currentBlock = nullptr;

  Checker &checker;
  int64_t number;
  uint32_t subgroupSize;
  std::vector<PrivateMemory> privateMemories{threads.size()};
  std::vector<Arrival> arrivals;
  std::unordered_map<size_t, Copies> copies;
  size_t running = 0;
  /// The threads that are synchronizing. It is a member to keep its capacity.
  std::vector<Thread *> members;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_BLOCKTRACKER_H
