// The happens-before relation that streams, barriers and subgroup syncs create.
// As in FastTrack, an access records a scalar epoch rather than a vector clock.
// Clock.h adds the edges within a cluster that do not nest, and Releases.h
// those from atomics and fences.

#ifndef GPURUNNER_SANITIZER_HISTORY_H
#define GPURUNNER_SANITIZER_HISTORY_H

#include "contracts/CompiledProgram.h"
#include "contracts/SanitizerAbi.h"
#include "sanitizer/Clock.h"

#include <memory>
#include <optional>

namespace gpurunner::sanitizer {

using ThreadGroupId = uint32_t;
/// See Releases.h. 0 is none.
using ReleaseId = uint32_t;

/// A vector clock over a chain decomposition of the stream ops. It maps each
/// chain (a totally ordered sequence of ops) to the number of the last op seen.
using VectorClock = std::map<size_t, uint64_t>;

/// A node of the happens-before graph: an op on a stream, or a segment of host
/// code between two such ops or waits.
struct Command {
  enum class Kind : uint8_t { Host, Launch, Copy, Fill, Dealloc };

  Kind kind = Kind::Host;
  Site site;
  /// For a launch.
  std::string kernel;
  const DeviceImage *image = nullptr;
  LaunchShape shape;

  /// Its position in issue order.
  uint64_t number = 0;
  size_t chain = 0;
  /// The ops in `before`, and host epochs below `issuedAt`, happen before it.
  VectorClock before;
  Epoch issuedAt = 0;
};

/// What makes a ThreadGroup's accesses.
enum class Agent : uint8_t { Threads, BulkCopies, Wgmmas };

/// One block of a launch, or the single thread of any other command. Or else a
/// timeline: async ops that a block issues, and that complete in order. Each of
/// those has an epoch of its own.
struct ThreadGroup {
  std::shared_ptr<const Command> command;
  int64_t block = 0;
  Agent agent = Agent::Threads;
  /// The first group of its cluster, with which it shares the slots of Clocks.
  ThreadGroupId cluster = 0;
  /// Its slot in Knowledge. Each thread of a block has one after the block's.
  uint32_t slot = 0;
};

/// An access as recorded in shadow memory. Epoch 0 means no access.
struct Access {
  static constexpr unsigned siteBits = 19;

  Epoch epoch;
  uint32_t thread : 10;
  uint32_t kindBits : 3;
  uint32_t site : siteBits;

  AccessKind kind() const { return AccessKind(kindBits); }
  explicit operator bool() const { return epoch; }
  bool operator==(const Access &) const = default;
};

/// What is known of the accesses of a cluster.
struct Knowledge {
  /// Threads' accesses, and those of them that a proxy fence follows, for
  /// workgroup memory and for global memory.
  Clock seen, fencedWorkgroup, fencedGlobal;
  /// The ops on timelines that have completed.
  Clock completed;
};

/// Every clock of Knowledge.
inline constexpr std::array allClocks = {
    &Knowledge::seen, &Knowledge::fencedWorkgroup, &Knowledge::fencedGlobal,
    &Knowledge::completed};

/// A thread's clock: its own epoch, and the accesses that happen before it.
struct Thread {
  Access makeAccess(AccessKind kind, SiteId site) const {
    return {epoch, id, uint32_t(kind), site >> Access::siteBits ? 0 : site};
  }

  ThreadGroupId threadGroup = 0;
  uint32_t id = 0;
  Epoch epoch = 0;
  /// Its group's epochs below this one happen before it.
  Epoch barrier = 0;
  /// The same bound for each lane of its subgroup. Empty until lanes sync.
  std::vector<Epoch> lanes;
  /// What else it knows of its cluster.
  Knowledge known;
  /// The releases that it has acquired, and those that its atomics publish.
  ReleaseId acquired = 0, released = 0;
  /// See gpurunnerSanitizeExpectPartialOrder().
  bool expectsPartialOrder = false;
};

class History {
public:
  /// The group starts a cluster, unless it is given one.
  ThreadGroupId addThreadGroup(ThreadGroup threadGroup,
                               std::optional<ThreadGroupId> cluster = {}) {
    threadGroup.cluster = cluster.value_or(threadGroups.size());
    threadGroups.push_back(std::move(threadGroup));
    return threadGroups.size() - 1;
  }
  Epoch beginEpoch(ThreadGroupId threadGroup) {
    owners.push_back(threadGroup);
    return now() - 1;
  }
  /// The next epoch to begin.
  Epoch now() const { return first + owners.size(); }

  /// Valid only when every past access happens before every future one.
  void forget() {
    first = now();
    owners.clear();
    threadGroups.clear();
  }
  bool isForgotten(Access access) const { return access.epoch < first; }

  // These require an access that is not forgotten.
  ThreadGroupId getOwner(Access access) const {
    return owners[access.epoch - first];
  }
  const ThreadGroup &getThreadGroup(ThreadGroupId id) const {
    return threadGroups[id];
  }
  const Command &getCommand(ThreadGroupId id) const {
    return *threadGroups[id].command;
  }
  ThreadGroupId getCluster(ThreadGroupId id) const {
    return threadGroups[id].cluster;
  }

  bool isAsync(Access access) const {
    return !isForgotten(access) &&
           threadGroups[getOwner(access)].agent != Agent::Threads;
  }

  /// Whether `access` happens before the thread's next one, ignoring atomics.
  bool happensBefore(Access access, const Thread &thread) const {
    if (isForgotten(access))
      return true;
    if (access.kind() == AccessKind::PendingWrite)
      return false;
    return (getOwner(access) == thread.threadGroup &&
            isOrderedInBlock(access, thread)) ||
           isOrderedOtherwise(access, thread);
  }

  /// Whether `access` is a thread's, and happens before `thread` within their
  /// cluster, but is not in `fenced`.
  bool lacksProxyFence(Access access, const Thread &thread,
                       const Clock &fenced) const {
    return !isForgotten(access) && !isAsync(access) &&
           getCluster(getOwner(access)) == getCluster(thread.threadGroup) &&
           !covers(fenced, access) && happensBefore(access, thread);
  }

  enum Distance : uint8_t { InSubgroup, InBlock, InLaunch, AcrossCommands };
  Distance measureDistance(Access a, Access b, uint32_t subgroupSize) const {
    ThreadGroupId one = getOwner(a), other = getOwner(b);
    if (one != other)
      return &getCommand(one) == &getCommand(other) ? InLaunch : AcrossCommands;
    return (a.thread ^ b.thread) < subgroupSize ? InSubgroup : InBlock;
  }

private:
  static bool isOrderedInBlock(Access access, const Thread &thread) {
    if (access.epoch < thread.barrier)
      return true;
    if (access.thread == thread.id)
      return access.epoch <= thread.epoch;
    uint32_t size = thread.lanes.size();
    return size && access.thread / size == thread.id / size &&
           access.epoch < thread.lanes[access.thread % size];
  }

  /// Kept apart, so that the common case is inlined.
  [[gnu::noinline]] bool isOrderedOtherwise(Access access,
                                            const Thread &thread) const {
    const ThreadGroup &owner = threadGroups[getOwner(access)];
    if (owner.cluster != getCluster(thread.threadGroup))
      return happensBefore(access.epoch, *owner.command,
                           getCommand(thread.threadGroup));
    return owner.agent == Agent::Threads
               ? covers(thread.known.seen, access)
               : access.epoch < thread.known.completed[owner.slot];
  }

  /// `access` must be a thread's, in the cluster of `clock`.
  bool covers(const Clock &clock, Access access) const {
    const ThreadGroup &group = threadGroups[getOwner(access)];
    return access.epoch < clock[group.slot] ||
           access.epoch < clock[group.slot + 1 + access.thread];
  }

  static bool happensBefore(Epoch epoch, const Command &earlier,
                            const Command &later) {
    if (earlier.kind == Command::Kind::Host)
      return epoch < later.issuedAt;
    auto covered = later.before.find(earlier.chain);
    return covered != later.before.end() && covered->second >= earlier.number;
  }

  Epoch first = 1;
  std::vector<ThreadGroupId> owners;
  std::vector<ThreadGroup> threadGroups;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_HISTORY_H
