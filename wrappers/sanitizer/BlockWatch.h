// What the sanitizer follows of a launch on the CPU, and of each of its blocks.

#ifndef GPURUNNER_SANITIZER_BLOCKWATCH_H
#define GPURUNNER_SANITIZER_BLOCKWATCH_H

#include "sanitizer/Sanitizer.h"

namespace gpurunner::sanitizer {

/// One host thread runs all the blocks, and holds the sanitizer's lock.
struct LaunchWatch {
  Sanitizer &sanitizer;
  std::shared_ptr<const Work> work;
  /// Where the frames of the kernel begin.
  const void *stackTop = nullptr;
  /// What has stopped the launch.
  std::optional<Failure> finding;
  /// See Checker::Agent.
  std::optional<Failure> deferredFinding;
};

class BlockWatch {
public:
  /// `workgroup` is all the block's workgroup memory.
  BlockWatch(LaunchWatch &launch, int64_t number, uint32_t subgroupSize,
             Range workgroup);
  void finish();

  /// The block whose thread is running on this host thread, or null.
  static BlockWatch *current() { return currentBlock; }
  void enter(size_t thread);
  static void leave() { currentBlock = nullptr; }
  Checker::Agent getAgent() {
    return {threads[running], /*isHost=*/false, /*hasConcurrency=*/true,
            subgroupSize, &launch.deferredFinding};
  }

  /// See Shadow::isRoutineRead().
  bool isRoutineRead(char *address, size_t bytes, SiteId site) {
    Region *region = checker.regions.find(address, site);
    return region && !region->isFreed &&
           region->shadow.isRoutineRead(threads[running],
                                        address - region->range.begin, bytes,
                                        subgroupSize, checker.history);
  }

  void passBarrier();
  /// For the lanes in `mask` of the subgroup that starts with thread `first`.
  void syncLanes(size_t first, uint64_t mask);

  // These are as in SanitizerAbi.h, for the thread that is running.
  void expectPartialOrder() { threads[running].expectsPartialOrder = true; }
  void startCopy(Range to, SiteId site);
  void commitCopies() { ++copies[running].numGroups; }
  void awaitCopies(uint32_t numLeft);
  void arrive(const char *op, uint64_t trips) {
    arrivals[running] = {op, trips};
  }

  /// Of two threads that wait in the same op.
  bool areInSameTrip(size_t one, size_t other) const {
    return arrivals[one].trips == arrivals[other].trips;
  }

  /// Says that only `present` of the `wanted` threads reach the op in which
  /// `thread` waits.
  Failure reportDivergence(size_t thread, SiteId site, size_t present,
                           size_t wanted) const;

  LaunchWatch &launch;

private:
  struct Arrival {
    const char *op = "gpu.barrier";
    uint64_t trips = 0;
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

  static inline thread_local BlockWatch *currentBlock = nullptr;

  Checker &checker;
  int64_t number;
  uint32_t subgroupSize;
  Range workgroup;
  std::vector<Thread> threads;
  std::vector<Arrival> arrivals;
  std::unordered_map<size_t, Copies> copies;
  size_t running = 0;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_BLOCKWATCH_H
