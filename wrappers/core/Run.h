// One run of a program: its threads, its devices and its first failure.

#ifndef GPURUNNER_CORE_RUN_H
#define GPURUNNER_CORE_RUN_H

#include "core/CrashGuard.h"
#include "core/Gpu.h"
#include "core/HostHeap.h"
#include "core/TaskPool.h"

#include <atomic>
#include <chrono>

namespace gpurunner {

/// A process has one run at a time, which the functions of Abi.h find through
/// current().
class Run {
public:
  /// Maps an address in the program's host code to its site, and any other
  /// address to 0.
  using Symbolizer = std::function<SiteId(const char *address)>;

  /// `gpu` is null for a program that uses no device.
  Run(const CompiledProgram &program, std::unique_ptr<Gpu> gpu,
      Symbolizer symbolizer, Sanitizer *sanitizer = nullptr);
  ~Run();

  /// A task keeps to the run that spawned it, though another has begun since.
  static Run &current();
  /// A new run is the current one. This returns the one that was.
  static Run *exchangeCurrent(Run *run) { return std::exchange(instance, run); }
  /// For code that was not compiled by us, and so starts no run.
  static inline Run &(*getDefault)() = nullptr;
  /// For such code too, which would go on after a failure.
  void (*onFailure)(const Failure &) = nullptr;

  /// Calls `entry`, and waits for the work that it leaves behind. After a
  /// failure, threads and kernels may still be running, and a crash may have
  /// left locks held: the run can then only be leaked.
  /// Unless it `ownsProcess`, a crash of another thread is none of its
  /// business.
  Status execute(const std::function<void()> &entry, bool ownsProcess = true);

  /// Has the run free, as it is destroyed, what the program did not.
  void reclaimHostMemory() { heap.emplace(); }
  /// Null unless that was asked for.
  HostHeap *getHeap() { return heap ? &*heap : nullptr; }

  /// IR that is lowered already uses a null block unchecked, so a later crash
  /// names this.
  void noteFailedAllocation(size_t bytes) { refusedBytes = bytes; }

  /// After a failure, waits for the tasks and kernels that are still using the
  /// host's memory, and unregisters that. Some never end, so this returns
  /// whether they have.
  bool awaitStragglers(std::chrono::seconds patience);
  /// Lets go of the host memory that the program has registered, which may be
  /// another's to free. It follows an execute() that did not fail.
  void unregisterHostMemory();

  /// Ends the program as `exit` would, from within its code.
  [[noreturn]] void exit(int status);
  /// What the program passed to `exit`, or 0.
  int getExitStatus() const { return exitStatus; }
  /// Whether nothing of the program is still running or was left half done.
  bool canBeDestroyed() const { return !hasFailed(); }

  /// Runs `task` on another thread, as a part of this run.
  void spawn(std::function<void()> task);
  TaskPool &getTasks() { return tasks; }

  static void setSite(SiteId site);
  bool hasFailed() const { return failed.load(std::memory_order_relaxed); }
  /// Ends the run, unless it has ended already. A failure without a site gets
  /// that of the calling thread.
  void fail(Failure failure);

  /// Calls `body(gpu, caller)`, which returns a Status, under the run's lock.
  template <typename Body>
  void onGpu(const Body &body) {
    if (hasFailed())
      return;
    if (!gpu)
      return fail({ExitStatus::Unavailable, "this run has no device"});
    std::unique_lock lock(gpuMutex);
    Gpu::Caller caller{getSite(), lock, isConcurrent};
    if (Status status = gpu->conclude(body(*gpu, caller)); status.failed())
      fail(std::move(status.failure()));
  }
  /// The same for a `body` that returns a T, or a Result of one. After a
  /// failure, the value is the type's default.
  template <typename T, typename Body>
  T askGpu(const Body &body) {
    T value{};
    onGpu([&](Gpu &gpu, const Gpu::Caller &caller) -> Status {
      GPURUNNER_LET(result, Result<T>(body(gpu, caller)));
      value = result;
      return {};
    });
    return value;
  }
  bool hasGpu() const { return gpu != nullptr; }
  /// Null without `--sanitize`.
  Sanitizer *getSanitizer() const { return sanitizer; }

private:
  const Site &getSite() const;
  void callHostCode(const std::function<void()> &body);

  static Run *instance;

  const CompiledProgram &program;
  Symbolizer symbolizer;
  Sanitizer *sanitizer;
  /// It outlives the device's mappings of its blocks.
  std::optional<HostHeap> heap;
  std::mutex gpuMutex;
  std::unique_ptr<Gpu> gpu;

  std::mutex failureMutex;
  std::optional<Failure> firstFailure;
  std::atomic<bool> failed = false;
  std::atomic<bool> isConcurrent = false;
  std::atomic<int> exitStatus = 0;
  std::atomic<size_t> refusedBytes = 0;
  TaskPool tasks;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_RUN_H
