// Runs the threads of one block.

#ifndef GPURUNNER_CPU_BLOCKRUN_H
#define GPURUNNER_CPU_BLOCKRUN_H

#include "contracts/CpuAbi.h"
#include "contracts/Device.h"
#include "contracts/RuntimeCalls.h"
#include "cpu/Fibers.h"
#include "cpu/Tracing.h"
#include "sanitizer/BlockTracker.h"

#include <memory_resource>
#include <set>

namespace gpurunner::cpu {

/// What all the blocks of a launch share.
struct KernelLaunch {
  KernelEntry entry;
  const DeviceImage &image;
  const std::string &name;
  LaunchShape shape;
  const void *arguments;
  /// If set, it decides the order of the clusters, also after the trace.
  LaunchObserver *observer = nullptr;
  bool isTraced = false;
  /// Both are set with the sanitizer.
  std::optional<sanitizer::LaunchTracker> tracker;
  sanitizer::Schedule *schedule = nullptr;
};

class BlockRun;

/// One thread's part in an instruction that a subgroup or a warpgroup executes
/// as one. It runs once all the group's threads have come to it or exited.
struct Request {
  /// `requests` are the group's, from thread `first` on. Those of threads that
  /// have exited are empty.
  using Execute = Status (*)(BlockRun &block, uint32_t first,
                             std::span<const Request> requests);

  explicit operator bool() const { return execute; }

  Execute execute = nullptr;
  uint32_t groupSize = 0;
  SiteId site = 0;
  /// What the group's threads must agree on.
  const void *instruction = nullptr;
  char *registers = nullptr;
  std::array<uint64_t, 3> operands{};
};

/// The memory and scheduler state of a block, reused from block to block.
///
/// Threads are coroutines, scheduled round-robin in id order. Each runs until
/// it suspends, so a block's execution is deterministic.
class BlockRun {
public:
  /// The bytes that begin() needs.
  static size_t countBytes(const KernelLaunch &launch);
  /// The blocks of a grid are numbered with x changing fastest.
  void begin(KernelLaunch &launch, int64_t number, char *memory);

  /// Runs a kernel that is loops over threads, to its end.
  void runLoops();

  // For a kernel of coroutines:
  void createThreads(sanitizer::ClusterTracker *cluster);
  /// Runs each runnable thread until it suspends. Unless it `preempts`, a
  /// thread goes on past Wait::Preempted.
  void runRound(bool preempts);
  /// Ends the waits that are over. Returns whether the next round can change
  /// anything but spinning threads.
  Result<bool> release();
  /// Lets the subgroups that `schedule` picks go on, or without one all.
  void resumePreempted(sanitizer::Schedule *schedule);
  size_t count(Wait wait) const { return counts[size_t(wait)]; }
  bool hasEnded(size_t thread) const {
    return threads[thread].wait == Wait::Ended;
  }
  size_t countLive() const { return threads.size() - count(Wait::Ended); }

  /// Keeps `thread` in Wait::Blocked until wake(). `reason` completes "waits".
  void stall(uint32_t thread, const char *reason) {
    stalls[thread].reason = reason;
  }
  void wake(uint32_t thread, uint64_t result = 0) {
    stalls[thread] = {nullptr, result};
  }
  /// Stalls the running thread until its group has executed `request`.
  void meet(const Request &request);

  /// A hash of the block's state, which changes while the block makes progress.
  uint64_t fingerprint() const;
  /// Adds a note for each place where threads wait.
  void describeWaits(Failure &failure, bool namesBlock) const;
  std::string describePosition() const;
  std::string describeThread(uint32_t thread) const;
  /// With the sanitizer, blames a deadlock on an op that some threads missed.
  std::optional<Failure> findDivergence() const;

  /// The block whose threads this host thread runs.
  static BlockRun &getCurrent() { return *current; }
  uint32_t getRunning() const { return running->ids[LinearThreadId]; }
  Range getWorkgroup() const {
    return {block.workgroup, block.workgroup + launch->entry.workgroupBytes +
                                 launch->shape.dynamicWorkgroupBytes};
  }

  KernelLaunch *launch = nullptr;
  int64_t number = 0;
  /// Its place in its cluster.
  uint32_t rank = 0;
  std::optional<sanitizer::BlockTracker> tracker;
  std::optional<Tracer> tracer;
  /// For each message its number, the count of its words, and the words.
  std::vector<uint64_t> messages;

private:
  friend Thread *gpurunner::gpurunnerCpuThread();
  friend void *gpurunner::gpurunnerCpuAllocate(uint64_t bytes,
                                               uint64_t alignment);

  struct Stall {
    /// Null unless the thread is stalled.
    const char *reason = nullptr;
    uint64_t result = 0;
  };

  std::span<Thread> getSubgroup(size_t index);
  void run(Thread &thread, bool preempts);
  void runInLockstep(size_t subgroup);
  /// For the sanitizer: whether two threads wait in the same op, and in the
  /// same iteration of each enclosing loop.
  bool areTogether(const Thread &one, const Thread &other) const;
  bool releaseLanes(std::span<Thread> lanes, uint32_t &held);
  bool releaseGroups(std::span<Thread> lanes, Wait wait);
  bool releaseBarrier();
  Result<bool> executeRequests();
  bool releaseStalls();

  static inline thread_local BlockRun *current = nullptr;

  Block block{};
  char *spill = nullptr;
  std::pmr::monotonic_buffer_resource arena;

  std::vector<Thread> threads;
  /// Set if the threads are fibers, and not coroutines.
  std::optional<Fibers> fibers;
  Thread *running = nullptr;
  /// How many threads were in each state when the last round ended.
  std::array<uint32_t, size_t(Wait::Blocked) + 1> counts{};
  std::vector<Stall> stalls;
  std::vector<Request> requests;
  /// The subgroups that the next round starts with.
  std::vector<uint32_t> picked;
  /// For each subgroup, the rounds for which lanes have waited to converge.
  std::vector<uint32_t> roundsHeld;
  /// For the sanitizer: the `order` of each barrier or collective passed.
  std::set<uint32_t> passed;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_BLOCKRUN_H
