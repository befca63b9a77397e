// Runs a loop of launches as CUDA graphs, which cost a quarter as much.

#ifndef GPURUNNER_CUDA_REPLAYER_H
#define GPURUNNER_CUDA_REPLAYER_H

#include "cuda/LoopFinder.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace gpurunner::cuda {

/// A trace cache for the launches in one context. Once a loop has repeated for
/// long enough, each of its segments gets a graph. Launches that equal the next
/// ones of the loop are then held back until they make up a whole segment.
///
/// The driver gets the same work in the same order, across all streams, since
/// any other use of the context first flushes what is held. If none comes, as
/// when the host polls memory, a watchdog thread flushes. A loop that loses
/// more time by all this than it gains is dropped.
///
/// Callers serialize all calls but flush() and getStatus().
class Replayer {
public:
  using Clock = std::chrono::steady_clock;

  /// No launch is held for longer than `patience`, which is about the time in
  /// which the driver takes two segments launch by launch.
  explicit Replayer(const Context &context,
                    Clock::duration patience = std::chrono::microseconds(200));
  ~Replayer();

  /// It must know each stream that may run a kernel.
  void addStream(Handle stream);
  /// Also forgets the loop, whose kernels may be unloaded next.
  void removeStream(Handle stream);
  /// From now on, every launch goes straight to the driver.
  void disable();

  Status launch(const KernelCall &call);
  void flush();
  /// Fails for good once the driver has refused launches that were held back.
  Status getStatus();

private:
  bool follow(const KernelCall &call);
  void beginSegment();
  void replaySegment();
  void submitHeld();
  void keep(Status status, const KernelCall &call);

  void adopt(Loop found);
  bool build();
  void drop();
  bool throttle(Handle stream);
  bool await(const EntryPoint<Handle> &query, Handle handle,
             Clock::time_point deadline);
  void watch();

  /// Has no replayer, so that its calls do not flush.
  const Context context;
  const Clock::duration patience;
  /// What a graph saves on each launch.
  const Clock::duration saving = patience / (2 * LoopFinder::maxSegment);

  std::mutex mutex;
  bool isEnabled;
  std::optional<Failure> failure;
  std::vector<Handle> streams;
  /// That of the last launch, or null if any other call has followed it.
  std::atomic<Handle> lastStream = nullptr;
  LoopFinder finder;
  /// How many launches to ignore if this loop is dropped before it has paid.
  size_t backOff = 0;

  Loop loop;
  /// The launch that is expected next is `loop[segment][position]`.
  size_t segment = 0, position = 0;
  /// One for each segment if `isBuilt`. Otherwise those of an earlier loop.
  std::vector<Owned<&Api::graphExecDestroy>> graphs;
  bool isBuilt = false;
  /// How many launches must match before the graphs are built, and again before
  /// they count as having paid; and how many have since either began.
  size_t price = 0, numMatched = 0;
  /// The time that the loop has gained lately. It is dropped below zero.
  Clock::duration credit{};

  /// The first so many launches of the segment are held back.
  size_t numHeld = 0;
  Clock::time_point heldSince;

  /// Recorded `numSinceMilestone` replayed launches ago.
  Owned<&Api::eventDestroy> milestone{context};
  size_t numSinceMilestone = 0;

  std::condition_variable alarm;
  bool isWatchdogParked = false;
  std::thread watchdog;
};

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_REPLAYER_H
