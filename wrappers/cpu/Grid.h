// One kernel launch on the CPU. Host threads claim its clusters from a counter.

#ifndef GPURUNNER_CPU_GRID_H
#define GPURUNNER_CPU_GRID_H

#include "contracts/FiberAbi.h"
#include "core/Run.h"
#include "cpu/ClusterRun.h"

#include <atomic>
#include <mutex>

namespace gpurunner::cpu {

struct CpuKernel : Kernel {
  std::string name, symbol;
  const KernelEntry *entry;
  const DeviceImage *image;
  LoadedObject *object;
  std::span<const char> code;
  Console *console;
};

/// Both are set if a launch starts with the traced version of its kernel.
struct Trace {
  const KernelEntry *entry = nullptr;
  std::shared_ptr<LaunchObserver> observer;
};

/// Device-wide counters of host threads, for deadlock detection.
struct Activity {
  /// Whether the host is blocked and every worker spins without progress.
  bool isAllStuck() const { return hostWaits && stuck == working; }

  std::atomic<int> working = 0;
  std::atomic<int> stuck = 0;
  std::atomic<int> hostWaits = 0;
  /// The launches that have a block which may be waiting for other work.
  std::atomic<int> spinning = 0;
  /// After a failure, no kernel goes on waiting for another.
  std::atomic<bool> hasFailed = false;
};

/// Increments a counter for its lifetime.
class ScopedIncrement {
public:
  explicit ScopedIncrement(std::atomic<int> &counter) : counter(counter) {
    ++counter;
  }
  ScopedIncrement(const ScopedIncrement &) = delete;
  ~ScopedIncrement() { --counter; }

private:
  std::atomic<int> &counter;
};

class Grid {
public:
  Grid(const CpuKernel &kernel, const Launch &issued, Trace trace,
       Activity &activity);

  /// A debugger is to see the blocks in order, and under the launch's frames.
  int64_t getMaxWorkers() const {
    return launch.tracker || launch.isTraced || hasFibers(launch.image)
               ? 1
               : numClusters;
  }
  bool hasBlocksLeft() const { return next < end; }

  /// Runs blocks until none is left to take, and those taken have finished.
  /// `numWorkers` is the number of threads that may be doing so.
  void work(unsigned numWorkers);

  // Once no thread is working any more:
  /// Returns whether there are blocks left to run with the plain kernel.
  bool endTrace();
  Status takeStatus();
  /// Posts the messages of the blocks in their order, whoever ran them.
  void postMessages();
  bool hasMessages() const { return !messages.empty(); }

private:
  struct alignas(64) Chunk {
    std::byte bytes[64];
  };

  bool take(int64_t count, int64_t &first, int64_t &last);
  void runLoops(ClusterRun &cluster, unsigned numWorkers);
  void runCoroutines(ClusterRun *&current);
  void finish(ClusterRun &cluster);
  void fail(const ClusterRun &cluster, Failure failure);
  Failure describe(const Crash &crash, const BlockRun &block) const;
  void addCallers(Failure &failure, std::span<const char *const> trace) const;
  Failure describeDeadlock(const ClusterRun &cluster) const;

  /// The launching thread's run, for runtime calls that the kernel makes.
  Run &run;
  const CpuKernel &kernel;
  Site site;
  bool hostIsConcurrent;
  std::vector<Chunk> arguments;
  Activity &activity;
  std::shared_ptr<LaunchObserver> observer;
  bool isTraceOver = false;
  KernelLaunch launch;
  int64_t numClusters;

  std::atomic<int64_t> next = 0;
  /// One past the last cluster to run. A failure lowers it.
  std::atomic<int64_t> end;

  std::mutex mutex;
  /// By block, with the number of its cluster.
  std::map<int64_t, std::pair<int64_t, std::vector<uint64_t>>> messages;
  /// By cluster.
  std::map<int64_t, Failure> failures;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_GRID_H
