// Counts the arrivals at named barriers and at the cluster's barrier.

#include "cpu/Barriers.h"

#include <utility>

using namespace gpurunner;
using namespace gpurunner::cpu;

//===----------------------------------------------------------------------===//
// Named barriers
//===----------------------------------------------------------------------===//

bool NamedBarriers::Barrier::isComplete() const {
  return count ? numWarps * warpSize == count
               : numThreads >= first.block->countLive();
}

void NamedBarriers::close(Key key, Barrier &barrier) {
  uint64_t numFalse = barrier.numThreads - barrier.numTrue;
  for (const Caller &waiter : barrier.waiters) {
    waiter.block->wake(waiter.thread, barrier.numTrue | numFalse << 32);
    if (sanitizer::ClusterTracker *tracker = waiter.getTracker())
      tracker->acquire(waiter.getClock(), barrier.signal);
  }
  lastArrivals[key] = std::move(barrier.arrivals);
  open.erase(key);
}

/// An arrival must follow those that last completed the barrier, or it could
/// have taken the place of one. So must a warp's second.
Status NamedBarriers::checkPhase(const Caller &caller, Key key,
                                 const Barrier &barrier) {
  auto blame = [&](sanitizer::Access other) -> Failure {
    return caller
        .blame("wrong arrival count",
               concat("arrives at barrier ", key.second,
                      ", and nothing ensures that its last use is complete"))
        .note("a warp arrives here for that use", caller.resolve(other.site));
  };
  for (sanitizer::Access other : lastArrivals[key])
    if (!caller.getTracker()->checker.releases.happensBefore(other,
                                                             caller.getClock()))
      return blame(other);
  for (sanitizer::Access other : barrier.arrivals)
    if (other.thread / warpSize == caller.thread / warpSize)
      return blame(other);
  return {};
}

Status NamedBarriers::arrive(std::span<const Caller> lanes, uint32_t id,
                             uint32_t count, bool waits, uint32_t numTrue) {
  constexpr uint32_t numIds = 16;
  const Caller &caller = lanes.front();
  if (id >= numIds)
    return caller.blame("out of bounds", concat("uses barrier ", id,
                                                ", and a block has ", numIds));
  if (count % warpSize)
    return caller.blame("wrong arrival count",
                        concat("gives barrier ", id, " a count of ", count,
                               " threads, which is not a multiple of ",
                               warpSize));
  Key key(caller.block->rank, id);
  Barrier &barrier =
      open.try_emplace(key, Barrier{caller, count}).first->second;
  if (barrier.count != count)
    return caller
        .blame("wrong arrival count",
               concat("gives barrier ", id, " a count of ", count,
                      " threads, while another warp has given it ",
                      barrier.count))
        .note("that warp arrives here", caller.resolve(barrier.first.site));

  if (caller.getTracker()) {
    GPURUNNER_TRY(checkPhase(caller, key, barrier));
    barrier.arrivals.push_back(caller.getClock().makeAccess(
        sanitizer::AccessKind::AtomicUpdate, caller.site));
  }
  ++barrier.numWarps;
  barrier.numThreads += lanes.size();
  barrier.numTrue += numTrue;
  for (const Caller &lane : lanes) {
    if (sanitizer::ClusterTracker *tracker = lane.getTracker())
      tracker->release(lane.getClock(), barrier.signal);
    if (waits) {
      lane.block->stall(lane.thread, "for more threads to reach the barrier");
      barrier.waiters.push_back(lane);
    }
  }
  if (barrier.isComplete())
    close(key, barrier);
  return {};
}

bool NamedBarriers::update() {
  for (auto &[key, barrier] : open) {
    if (barrier.isComplete()) {
      close(key, barrier);
      return true;
    }
  }
  return false;
}

std::optional<Failure> NamedBarriers::explainHang() const {
  for (const auto &[key, barrier] : open)
    if (barrier.count && !barrier.waiters.empty())
      return barrier.waiters.front().blame(
          "wrong arrival count",
          concat("waits forever at barrier ", key.second, ", which expects ",
                 barrier.count, " threads and gets ",
                 barrier.numWarps * warpSize));
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The cluster's barrier
//===----------------------------------------------------------------------===//

Status ClusterBarrier::arrive(const Caller &caller, bool isRelaxed) {
  if (!arrivals.try_emplace({caller.block->rank, caller.thread}, phase).second)
    return caller.blame("wrong arrival count",
                        "arrives at the cluster's barrier again, with no "
                        "nvvm.cluster.wait since its last arrival");
  arrived.push_back(caller);
  if (sanitizer::ClusterTracker *tracker = caller.getTracker()) {
    tracker->noteArrival(caller.getClock());
    tracker->release(caller.getClock(), current, isRelaxed);
  }
  return {};
}

void ClusterBarrier::pass(const Caller &caller) const {
  caller.block->wake(caller.thread);
  if (sanitizer::ClusterTracker *tracker = caller.getTracker()) {
    tracker->notePassedBarrier(caller.getClock());
    tracker->acquire(caller.getClock(), completed);
  }
}

Status ClusterBarrier::wait(const Caller &caller) {
  auto arrival = arrivals.extract({caller.block->rank, caller.thread});
  if (!arrival)
    return caller.blame("wrong arrival count",
                        "waits at the cluster's barrier, with no "
                        "nvvm.cluster.arrive before that");
  if (arrival.mapped() < phase) {
    pass(caller);
    return {};
  }
  caller.block->stall(caller.thread, "for the rest of the cluster");
  waiters.push_back(caller);
  return {};
}

void ClusterBarrier::update(const std::deque<BlockRun> &blocks) {
  if (arrived.empty())
    return;
  size_t numMissing = 0;
  for (const BlockRun &block : blocks)
    numMissing += block.countLive();
  for (const Caller &caller : arrived)
    numMissing -= !caller.block->hasEnded(caller.thread);
  if (numMissing)
    return;
  ++phase;
  completed = current;
  arrived.clear();
  for (const Caller &waiter : std::exchange(waiters, {}))
    pass(waiter);
}
