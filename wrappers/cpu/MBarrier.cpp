// Counts an mbarrier's arrivals and bytes, and says why a phase never ends.

#include "cpu/MBarrier.h"

#include <utility>

using namespace gpurunner;
using namespace gpurunner::cpu;

MBarrier::MBarrier(const Caller &initializer, uint32_t count)
    : initSite(initializer.site), expected(count), pending(count),
      announcer(initializer) {
  if (initializer.getTracker())
    checker.emplace(initializer, count);
}

Failure MBarrier::blameBytes() const {
  Failure failure = announcer.blame(
      "wrong byte count",
      concat("leaves phase ", phase, " of an mbarrier expecting ",
             bytesExpected, " bytes, and its copies bring ", bytesArrived));
  if (bytesArrived && copySite)
    failure.note("the last of them is issued here",
                 announcer.resolve(copySite));
  return failure;
}

Status MBarrier::completeIfDue() {
  if (pending || bytesArrived < bytesExpected)
    return {};
  if (hasCopies())
    return deliver();
  // A GPU ends the phase if the count passes through zero.
  if (checker && bytesArrived > bytesExpected)
    return blameBytes();
  ++phase;
  pending = expected;
  bytesArrived -= std::exchange(bytesExpected, 0);
  pollers.clear();
  if (checker)
    checker->complete();
  for (const auto &[caller, polls] : std::exchange(waiters, {})) {
    caller.block->wake(caller.thread, true);
    if (checker)
      checker->pass(caller);
  }
  return {};
}

Status MBarrier::deliver() {
  for (const BulkCopy &copy : std::exchange(copies, {})) {
    copy.perform();
    bytesArrived += copy.bytes;
  }
  return completeIfDue();
}

Result<uint64_t> MBarrier::arrive(const Caller &caller, uint32_t count,
                                  int32_t bytes, uint32_t flags) {
  // This must be meant for the next phase, so the copies can be no later.
  if (!pending && count)
    GPURUNNER_TRY(deliver());
  if (!pending && count && bytesArrived)
    return blameBytes();
  if (count > pending)
    return caller
        .blame("wrong arrival count",
               concat("adds ", count, " to the ", expected - pending,
                      " arrivals in phase ", phase,
                      " of an mbarrier that expects ", expected))
        .note("the mbarrier is initialized here", caller.resolve(initSite));
  if (checker)
    GPURUNNER_TRY(checker->arrive(caller, count, flags));

  if (bytes > 0 || (count && !bytesExpected))
    announcer = caller;
  if (bytes > 0)
    bytesExpected += bytes;
  else
    bytesArrived -= bytes;
  pending -= count;
  if (flags & Drops)
    expected -= count;
  uint64_t token = phase;
  if (expected || count)
    GPURUNNER_TRY(completeIfDue());
  if (flags & MustNotComplete && phase != token)
    return caller.blame("wrong arrival count",
                        "completes a phase of an mbarrier with an arrival that "
                        "says nocomplete");
  return token;
}

void MBarrier::wait(const Caller &caller, bool parity, bool polls) {
  bool isComplete = phase % 2 != parity;
  if (checker)
    checker->beginWait(caller, isComplete);
  // A first poll fails if it may. Later ones wait while others can work.
  if (isComplete ||
      (polls && pollers.insert({caller.block->rank, caller.thread}).second)) {
    caller.block->wake(caller.thread, isComplete);
    if (checker && isComplete)
      checker->pass(caller);
    return;
  }
  caller.block->stall(caller.thread, "for the phase of an mbarrier");
  waiters.push_back({caller, polls});
}

Status MBarrier::issue(const Caller &caller, BulkCopy copy) {
  if (checker) {
    sanitizer::Epoch epoch = checker->beginCopy(caller);
    GPURUNNER_TRY(copy.trackReads(caller, epoch));
    GPURUNNER_TRY(copy.trackWrites(caller, epoch));
  }
  copySite = caller.site;
  copies.push_back(std::move(copy));
  return {};
}

bool MBarrier::isPolled() const {
  return std::ranges::any_of(waiters, &Waiter::polls);
}

void MBarrier::endPolls() {
  std::erase_if(waiters, [](const Waiter &waiter) {
    if (waiter.polls)
      waiter.caller.block->wake(waiter.caller.thread, false);
    return waiter.polls;
  });
}

MBarrier::Hang MBarrier::explainHang() const {
  if (!pending)
    return {0, blameBytes()};
  const Caller &waiter = waiters.front().caller;
  std::string what = concat("waits forever for phase ", phase, " (parity ",
                            phase % 2, ") of an mbarrier, ");
  bool hasBegun = pending < expected || bytesArrived;
  Failure failure =
      hasBegun
          ? waiter.blame("wrong arrival count",
                         concat(what, "which expects ", expected,
                                " arrivals and gets ", expected - pending))
          : waiter.blame("wrong phase",
                         concat(what, "in which no thread arrives; "
                                      "its parity is wrong, or an arrival is "
                                      "missing"));
  failure.note("the mbarrier is initialized here", waiter.resolve(initSite));
  return {hasBegun ? 1 : 2, std::move(failure)};
}
