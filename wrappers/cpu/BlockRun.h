// Runs the threads of one block.

#ifndef GPURUNNER_CPU_BLOCKRUN_H
#define GPURUNNER_CPU_BLOCKRUN_H

#include "contracts/CpuAbi.h"
#include "contracts/Device.h"
#include "contracts/RuntimeCalls.h"
#include "sanitizer/BlockWatch.h"

#include <memory_resource>
#include <set>

namespace gpurunner::cpu {

/// The memory and the state of a block, used for one block after another.
///
/// Coroutines run in rounds. In each, every thread that can go on runs until it
/// stops, in the order of their ids, so a block does the same in every run.
class BlockRun {
public:
  enum class Outcome : uint8_t {
    Finished,
    /// It may be waiting for another block, which should get a turn.
    Spinning,
    Deadlocked,
  };

  /// The blocks of a grid are numbered with x changing fastest.
  void begin(const KernelEntry &kernel, const LaunchShape &shape,
             const void *arguments, int64_t number,
             sanitizer::LaunchWatch *launch = nullptr);
  /// Runs the block for a while.
  Outcome proceed();

  /// Changes for as long as the block is getting anywhere.
  uint64_t fingerprint() const;
  /// Adds a note for each place where threads wait.
  void describeWaits(Failure &failure, const DeviceImage &image) const;
  std::string describePlace() const;
  /// With the sanitizer, blames a deadlock on an op that some threads missed.
  std::optional<Failure> findDivergence() const;

  int64_t number = 0;
  std::optional<sanitizer::BlockWatch> watch;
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
  /// same trip of each loop around it.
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
  /// Counts what only a thread that is not spinning does.
  uint64_t progress = 0;
  /// With the sanitizer, the places where threads have met, by their order.
  std::set<uint32_t> passed;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_BLOCKRUN_H
