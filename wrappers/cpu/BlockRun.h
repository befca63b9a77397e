// Runs the threads of one block.

#ifndef GPURUNNER_CPU_BLOCKRUN_H
#define GPURUNNER_CPU_BLOCKRUN_H

#include "contracts/CpuAbi.h"
#include "contracts/Device.h"
#include "contracts/RuntimeCalls.h"
#include "sanitizer/BlockTracker.h"

#include <memory_resource>
#include <set>

namespace gpurunner::cpu {

/// The memory and scheduler state of a block, reused from block to block.
///
/// Threads are coroutines, scheduled round-robin in id order. Each runs until
/// it suspends, so a block's execution is deterministic.
class BlockRun {
public:
  enum class Outcome : uint8_t {
    Finished,
    /// It may be waiting for another block, which should be scheduled.
    Spinning,
    Deadlocked,
  };

  /// The blocks of a grid are numbered with x changing fastest.
  void begin(const KernelEntry &kernel, const LaunchShape &shape,
             const void *arguments, int64_t number,
             sanitizer::LaunchTracker *launch = nullptr);
  /// Runs the block until it finishes, deadlocks or has spun for a time slice.
  Outcome proceed();

  /// A hash of the block's state, which changes while the block makes progress.
  uint64_t fingerprint() const;
  /// Adds a note for each place where threads wait.
  void describeWaits(Failure &failure, const DeviceImage &image) const;
  std::string describePosition() const;
  /// With the sanitizer, blames a deadlock on an op that some threads missed.
  std::optional<Failure> findDivergence() const;

  int64_t number = 0;
  std::optional<sanitizer::BlockTracker> tracker;
  /// For each message its number, the count of its words, and the words.
  std::vector<uint64_t> messages;

private:
  friend Thread *gpurunner::gpurunnerCpuThread();
  friend void *gpurunner::gpurunnerCpuAllocate(uint64_t bytes,
                                               uint64_t alignment);

  struct Free {
    void operator()(char *memory) const { std::free(memory); }
  };

  void createThreads();
  void runRound();
  /// For the sanitizer: whether two threads wait in the same op, and in the
  /// same iteration of each enclosing loop.
  bool areTogether(const Thread &one, const Thread &other) const;
  bool releaseLanes(std::span<Thread> lanes, uint32_t &held);
  bool releaseGroups(std::span<Thread> lanes, Wait wait);
  bool releaseBarrier();
  bool release();

  const KernelEntry *kernel = nullptr;
  Block block{};
  std::unique_ptr<char, Free> memory;
  size_t capacity = 0;
  char *spill = nullptr;
  std::pmr::monotonic_buffer_resource arena;

  std::vector<Thread> threads;
  Thread *running = nullptr;
  /// For each subgroup, the rounds for which lanes have waited to converge.
  std::vector<uint32_t> roundsHeld;
  /// The number of threads that have ended.
  uint64_t progress = 0;
  /// For the sanitizer: the `order` of each barrier or collective passed.
  std::set<uint32_t> passed;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_BLOCKRUN_H
