// A wait tells phases apart only by their parity, so a thread must know that
// the phase before the one that it means is complete. So must one that arrives.

#include "cpu/PhaseChecker.h"
#include "contracts/EmulatorCalls.h"

using namespace gpurunner;
using namespace gpurunner::cpu;
using namespace gpurunner::sanitizer;

PhaseChecker::PhaseChecker(const Caller &initializer, uint32_t count)
    : tracker(*initializer.getTracker()), initSite(initializer.site),
      initialCount(count),
      ends(tracker.addTimeline(initializer.getClock(), Agent::BulkCopies)) {}

bool PhaseChecker::isKnownComplete(const Phase &phase,
                                   const Caller &caller) const {
  auto isKnown = [&](Access access) {
    return tracker.checker.releases.happensBefore(access, caller.getClock());
  };
  return isKnown({phase.end}) ||
         (!phase.hasCopies && std::ranges::all_of(phase.arrivals, isKnown));
}

/// The race that such a mistake leads to says more, if there is one.
void PhaseChecker::defer(const Caller &caller, const std::string &deed) {
  Failure failure = caller.blame("wrong phase", deed);
  tracker.suspect(failure.error);
  if (!tracker.launch.deferredFinding)
    tracker.launch.deferredFinding = std::move(failure);
}

Status PhaseChecker::arrive(const Caller &caller, uint32_t count,
                            uint32_t flags) {
  sanitizer::Thread &thread = caller.getClock();
  if (count && number && !isKnownComplete(getPhase(1), caller)) {
    const History &history = tracker.checker.history;
    auto isOwn = [&](Access arrival) {
      return ThreadKey(history.getOwner(arrival), uint32_t(arrival.thread)) ==
             getKey(caller);
    };
    if (std::ranges::none_of(getPhase(1).arrivals, isOwn))
      return caller
          .blame("wrong arrival count",
                 concat("arrives at an mbarrier whose count of ", initialCount,
                        " other threads have used up, and nothing orders it "
                        "after them; it may count for phase ",
                        number - 1, " or ", number))
          .note("the mbarrier is initialized here", caller.resolve(initSite));
    defer(caller, concat("arrives at an mbarrier again, with no wait that "
                         "shows phase ",
                         number - 1, " to be complete"));
  }
  if (flags & FollowsCopies)
    caller.block->tracker->awaitAllCopies();
  if (count)
    getPhase(0).arrivals.push_back(
        thread.makeAccess(AccessKind::AtomicUpdate, caller.site));
  tracker.release(thread, current, flags & Relaxed);
  return {};
}

Epoch PhaseChecker::beginCopy(const Caller &caller) {
  auto [entry, isNew] = timelines.try_emplace(caller.block->rank);
  if (isNew)
    entry->second = tracker.addTimeline(caller.getClock(), Agent::BulkCopies);
  if (earlyWaiter)
    suspectEarlyWait();
  getPhase(0).hasCopies = true;
  // The copy ends after what its issuer has seen end.
  tracker.release(caller.getClock(), current, /*isRelaxed=*/true);
  Epoch epoch = tracker.beginAsync(entry->second);
  tracker.completeAsync(epoch, current.known);
  return epoch;
}

void PhaseChecker::suspectEarlyWait() {
  tracker.suspect(earlyWaiter
                      ->blame("wrong phase",
                              "passes this wait at once, since parity 1 counts "
                              "as complete on a new mbarrier; the first phase "
                              "has parity 0")
                      .error);
  earlyWaiter.reset();
}

void PhaseChecker::complete() {
  getPhase(0).end = tracker.beginAsync(ends);
  tracker.completeAsync(getPhase(0).end, current.known);
  completed = current;
  ++number;
  getPhase(0) = {};
}

void PhaseChecker::beginWait(const Caller &caller, bool isComplete) {
  uint64_t age = isComplete ? 2 : 1;
  if (number >= age && !isKnownComplete(getPhase(age), caller))
    defer(caller, concat("waits for phase ", number - age + 1,
                         " of an mbarrier, and nothing orders it after phase ",
                         number - age, "; it may pass too early"));
  if (!isComplete)
    return;
  if (!number) {
    earlyWaiter = caller;
    if (getPhase(0).hasCopies)
      suspectEarlyWait();
  } else if (numAwaited[getKey(caller)] == number && !tracker.hasSuspicion()) {
    tracker.suspect(
        caller
            .blame("wrong phase",
                   concat("passes this wait at once, since its parity is that "
                          "of phase ",
                          number - 1, ", which it has waited for already"))
            .error);
  }
}

void PhaseChecker::pass(const Caller &caller) {
  numAwaited[getKey(caller)] = number;
  tracker.acquire(caller.getClock(), completed);
}
