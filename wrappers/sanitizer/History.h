// Who made an access and when, and whether that came before another by streams,
// barriers and subgroup syncs. Releases.h adds the order that atomics give.

#ifndef GPURUNNER_SANITIZER_HISTORY_H
#define GPURUNNER_SANITIZER_HISTORY_H

#include "contracts/CompiledProgram.h"
#include "contracts/SanitizerAbi.h"

#include <memory>

namespace gpurunner::sanitizer {

/// A stretch of one actor's time, in which its threads do not synchronise.
/// Epochs are numbered as they begin, from 1.
using Epoch = uint32_t;
using ActorId = uint32_t;
/// See Releases.h. 0 is none.
using ReleaseId = uint32_t;

/// The ops on streams are dealt into chains, each of which is in order. A clock
/// has, for a chain, the number of the last op that it covers.
using VectorClock = std::map<size_t, uint64_t>;

/// An op on a stream, or the host's code from one such op or wait to the next.
struct Work {
  enum class Kind : uint8_t { Host, Launch, Copy, Fill, Dealloc };

  Kind kind = Kind::Host;
  Site site;
  /// For a launch.
  std::string kernel;
  const DeviceImage *image = nullptr;
  LaunchShape shape;

  /// Counts all work in the order of its issue.
  uint64_t number = 0;
  size_t chain = 0;
  /// It follows these ops, and the host's epochs before `issuedAt`.
  VectorClock before;
  Epoch issuedAt = 0;
};

/// A block of a launch, or all of any other work.
struct Actor {
  std::shared_ptr<const Work> work;
  int64_t block = 0;
};

/// What the shadow of memory keeps. With epoch 0 it stands for no access.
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

/// What a thread has done, and what it knows that others have.
struct Thread {
  Access makeAccess(AccessKind kind, SiteId site) const {
    return {epoch, id, uint32_t(kind), site >> Access::siteBits ? 0 : site};
  }

  ActorId actor = 0;
  uint32_t id = 0;
  Epoch epoch = 0;
  /// It follows the epochs of its actor before this one.
  Epoch barrier = 0;
  /// The same for each lane of its subgroup. It is empty until they sync.
  std::vector<Epoch> lanes;
  /// What it has learnt through atomics, and what its own atomics pass on.
  ReleaseId acquired = 0, released = 0;
  /// See gpurunnerSanitizeExpectPartialOrder().
  bool expectsPartialOrder = false;
};

class History {
public:
  ActorId addActor(Actor actor) {
    actors.push_back(std::move(actor));
    return actors.size() - 1;
  }
  Epoch beginEpoch(ActorId actor) {
    owners.push_back(actor);
    return now() - 1;
  }
  /// The next epoch to begin.
  Epoch now() const { return first + owners.size(); }

  /// For when all that has happened happensBefore all that will.
  void forget() {
    first = now();
    owners.clear();
    actors.clear();
  }
  bool isForgotten(Access access) const { return access.epoch < first; }

  // These take no access that is forgotten.
  ActorId getOwner(Access access) const { return owners[access.epoch - first]; }
  const Actor &getActor(ActorId id) const { return actors[id]; }
  const Work &getWork(ActorId id) const { return *actors[id].work; }

  /// Whether `access` comes before what `thread` does next, atomics aside.
  bool happensBefore(Access access, const Thread &thread) const {
    if (isForgotten(access))
      return true;
    if (access.kind() == AccessKind::PendingWrite)
      return false;
    ActorId owner = getOwner(access);
    if (owner != thread.actor)
      return happensBefore(access.epoch, getWork(owner), getWork(thread.actor));
    if (access.epoch < thread.barrier)
      return true;
    if (access.thread == thread.id)
      return access.epoch <= thread.epoch;
    uint32_t size = thread.lanes.size();
    return size && access.thread / size == thread.id / size &&
           access.epoch < thread.lanes[access.thread % size];
  }

  enum Distance : uint8_t { InSubgroup, InBlock, InLaunch, OfOtherWork };
  Distance measureDistance(Access a, Access b, uint32_t subgroupSize) const {
    ActorId one = getOwner(a), other = getOwner(b);
    if (one != other)
      return &getWork(one) == &getWork(other) ? InLaunch : OfOtherWork;
    return (a.thread ^ b.thread) < subgroupSize ? InSubgroup : InBlock;
  }

private:
  static bool happensBefore(Epoch epoch, const Work &earlier,
                            const Work &later) {
    if (earlier.kind == Work::Kind::Host)
      return epoch < later.issuedAt;
    auto covered = later.before.find(earlier.chain);
    return covered != later.before.end() && covered->second >= earlier.number;
  }

  Epoch first = 1;
  std::vector<ActorId> owners;
  std::vector<Actor> actors;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_HISTORY_H
