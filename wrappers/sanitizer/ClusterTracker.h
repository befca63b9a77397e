// The sanitizer's state for one cluster of blocks: the happens-before edges
// that do not nest, async ops, and the lifetime of each block's memory.

#ifndef GPURUNNER_SANITIZER_CLUSTERTRACKER_H
#define GPURUNNER_SANITIZER_CLUSTERTRACKER_H

#include "sanitizer/Sanitizer.h"

#include <span>

namespace gpurunner::sanitizer {

/// One host thread runs all the blocks, and holds the sanitizer's lock.
struct LaunchTracker {
  Sanitizer &sanitizer;
  std::shared_ptr<const Command> command;
  /// The top of the kernel's stack. Accesses below it are thread-private.
  const void *stackTop = nullptr;
  /// The error that aborted the launch.
  std::optional<Failure> finding;
  /// See Checker::Accessor::deferredFinding.
  std::optional<Failure> deferredFinding;
  /// Adds the callers of a failure in the kernel, given addresses on its stack.
  std::function<void(Failure &, std::span<const char *const>)> noteCallers;
};

/// What threads and async ops have released, for other threads to acquire.
struct Signal {
  Knowledge known;
  ReleaseId acquired = 0;
};

class ClusterTracker {
public:
  explicit ClusterTracker(LaunchTracker &launch)
      : launch(launch), checker(launch.sanitizer.getChecker()) {}

  /// Adds the block of the next rank, and returns its threads.
  std::span<Thread> addBlock(int64_t number, Range workgroup);
  bool hasSeveralBlocks() const { return blocks.size() > 1; }
  /// Once all threads have ended, checks that each block outlived the uses of
  /// its memory.
  Status checkExits();
  void finish();

  /// A relaxed release covers only the accesses before the thread's last fence,
  /// and the async ops that it has seen complete.
  void release(Thread &thread, Signal &signal, bool isRelaxed = false);
  void acquire(Thread &thread, const Signal &signal);
  /// Lets each of `threads` know what the others have acquired.
  void share(std::span<Thread *const> threads);
  void fenceProxy(Thread &thread, bool forWorkgroup, bool forGlobal);

  /// A new timeline, for ops that the block of `issuer` issues.
  ThreadGroupId addTimeline(const Thread &issuer, Agent agent);
  /// Begins an op on `timeline`, and returns its epoch.
  Epoch beginAsync(ThreadGroupId timeline) {
    return checker.history.beginEpoch(timeline);
  }
  /// The thread that makes the accesses of the op with `epoch`. It follows what
  /// any of `issuers`, which are converged lanes, follows.
  Thread viewAsync(std::span<const Thread> issuers, Epoch epoch);
  /// Adds the op with `epoch`, and all before it on its timeline, to `known`.
  void completeAsync(Epoch epoch, Knowledge &known) const;

  Status access(Thread &thread, Range range, AccessKind kind, SiteId site,
                const char *value = nullptr);
  /// The same for one side of a copy, which may read a partly written buffer.
  Status copy(Thread &thread, Range range, AccessKind kind, SiteId site);
  /// Called for each access to workgroup memory.
  Status noteUse(const Thread &thread, Access access, char *address);
  /// A cluster barrier orders blocks' lifetimes even if it is relaxed.
  void notePassedBarrier(const Thread &thread);
  void noteArrival(const Thread &thread);

  /// Makes a buffer of bytes of `range`, unless a buffer is known there.
  void declare(Range range, SiteId site);
  /// Gives `remote` the buffer that is at `own` in another block, since its
  /// owner may not have taken its address yet.
  void mirror(char *own, char *remote);

  /// Keeps the first sign of a wait or an arrival in the wrong phase. It is no
  /// error by itself, but explains a later one.
  void suspect(Diagnostic sign);
  bool hasSuspicion() const { return suspicion.has_value(); }
  void explain(Failure &failure) const;

  LaunchTracker &launch;
  Checker &checker;

private:
  /// An access that its memory's owner does not make, and must wait for.
  struct Use {
    Access access;
    char *address;
    /// The cluster barriers at which its thread had arrived.
    uint32_t numArrivals;
  };
  struct Block {
    int64_t number;
    Range workgroup;
    std::vector<Thread> threads;
    std::vector<uint32_t> numArrivals;
    /// The cluster barriers that any of its threads has passed.
    uint32_t numPassed = 0;
    /// The last of each thread and timeline.
    std::map<std::pair<ThreadGroupId, uint32_t>, Use> uses;
  };

  Block &getBlock(const Thread &thread) {
    return blocks[thread.threadGroup - *first];
  }
  Checker::Accessor getAccessor(Thread &thread);
  void addOwnPast(Clock &clock, Thread &thread);
  bool hasHeardFrom(const Thread &thread, const Block &block) const;
  Failure reportAbsence(const Block &owner, Access access, char *address,
                        const char *lapse);

  std::vector<Block> blocks;
  std::optional<ThreadGroupId> first;
  uint32_t numSlots = 0, numTimelines = 0;
  std::array<JoinCache, allClocks.size()> joins;
  std::optional<Diagnostic> suspicion;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_CLUSTERTRACKER_H
