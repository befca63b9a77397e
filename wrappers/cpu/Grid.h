// One launch, whose blocks any number of host threads take and run.

#ifndef GPURUNNER_CPU_GRID_H
#define GPURUNNER_CPU_GRID_H

#include "core/Run.h"
#include "cpu/BlockRun.h"

#include <atomic>
#include <mutex>

namespace gpurunner::cpu {

struct CpuKernel : Kernel {
  const KernelEntry *entry;
  const DeviceImage *image;
  LoadedObject *object;
  Console *console;
};

/// What the threads that work for one device know of each other.
struct Activity {
  /// Whether those that spin can only be waiting for each other.
  bool isAllStuck() const { return hostWaits && stuck == working; }

  std::atomic<int> working = 0;
  std::atomic<int> stuck = 0;
  std::atomic<int> hostWaits = 0;
  /// The launches that have a block which may be waiting for other work.
  std::atomic<int> spinning = 0;
  /// After a failure, no kernel goes on waiting for another.
  std::atomic<bool> hasFailed = false;
};

/// Adds one to a counter while it lives.
class Counted {
public:
  explicit Counted(std::atomic<int> &counter) : counter(counter) { ++counter; }
  Counted(const Counted &) = delete;
  ~Counted() { --counter; }

private:
  std::atomic<int> &counter;
};

class Grid {
public:
  Grid(const CpuKernel &kernel, const Launch &launch, Activity &activity);

  /// The most host threads that can work on it.
  int64_t countShares() const { return watch ? 1 : numBlocks; }
  bool hasBlocksLeft() const { return next < end; }

  /// Runs blocks until none is left to take, and those taken have finished.
  /// `share` is the number of threads that may be doing so.
  void work(unsigned share);

  // Once no thread is working any more:
  Status takeStatus();
  /// Posts the messages of the blocks in their order, whoever ran them.
  void postMessages();
  bool hasMessages() const { return !messages.empty(); }

private:
  struct alignas(64) Chunk {
    std::byte bytes[64];
  };

  bool take(int64_t count, int64_t &first, int64_t &last);
  void runLoops(BlockRun &block, unsigned share);
  void runCoroutines(BlockRun *&current);
  void finish(BlockRun &block);
  void fail(int64_t block, Failure failure);
  Failure describe(const Crash &crash, const BlockRun &block) const;
  Failure describeDeadlock(const BlockRun &block) const;

  /// That of the launch, for the kernel's calls of the runtime.
  Run &run;
  const CpuKernel &kernel;
  LaunchShape shape;
  Site site;
  bool hostIsConcurrent;
  std::vector<Chunk> arguments;
  Activity &activity;
  std::optional<sanitizer::LaunchWatch> watch;
  int64_t numBlocks;

  std::atomic<int64_t> next = 0;
  /// A failure brings it forward.
  std::atomic<int64_t> end;

  std::mutex mutex;
  std::map<int64_t, std::vector<uint64_t>> messages;
  std::map<int64_t, Failure> failures;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_GRID_H
