// To the sanitizer, to initialize an mbarrier is to write it, and any other op
// reads it atomically.

#include "cpu/MBarriers.h"

#include <cstring>
#include <ranges>

using namespace gpurunner;
using namespace gpurunner::cpu;
using sanitizer::AccessKind;

static Range getBytes(char *address) {
  return {address, address + sizeof(uint64_t)};
}

Status MBarriers::init(const Caller &caller, char *address, uint32_t count) {
  constexpr uint32_t maxCount = (1 << 20) - 1;
  Range bytes = getBytes(address);
  GPURUNNER_TRY(caller.checkAlignment(address, bytes.size(), "an mbarrier"));
  GPURUNNER_TRY(caller.checkInWorkgroup(*caller.block, bytes, "an mbarrier"));
  if (count < 1 || count > maxCount)
    return caller.blame("wrong arrival count",
                        concat("initializes an mbarrier with a count of ",
                               count, ", which is not from 1 to ", maxCount));
  // Threads that give it the same count write the same value.
  uint64_t value = count;
  if (sanitizer::ClusterTracker *tracker = caller.getTracker()) {
    tracker->declare(bytes, caller.site);
    GPURUNNER_TRY(tracker->access(caller.getClock(), bytes, AccessKind::Write,
                                  caller.site,
                                  reinterpret_cast<const char *>(&value)));
  }
  std::memcpy(address, &value, sizeof(value));
  barriers.erase(address);
  barriers.try_emplace(address, caller, count);
  return {};
}

Status MBarriers::invalidate(const Caller &caller, char *address) {
  GPURUNNER_TRY(find(caller, address));
  barriers.erase(address);
  if (sanitizer::ClusterTracker *tracker = caller.getTracker())
    return tracker->access(caller.getClock(), getBytes(address),
                           AccessKind::Write, caller.site);
  return {};
}

Result<MBarrier *> MBarriers::find(const Caller &caller, char *address) {
  auto found = barriers.find(address);
  if (found == barriers.end())
    return caller.blame("uninitialized mbarrier",
                        "uses an mbarrier that is not initialized; its init "
                        "must come first, and then a barrier");
  if (sanitizer::ClusterTracker *tracker = caller.getTracker()) {
    Status status = tracker->access(caller.getClock(), getBytes(address),
                                    AccessKind::AtomicRead, caller.site);
    if (status.failed() && status.failure().error.text.starts_with("data race"))
      status.failure().error =
          caller
              .blame(
                  "uninitialized mbarrier",
                  "uses an mbarrier, in a data race with its init; a barrier "
                  "must lie between them")
              .error;
    GPURUNNER_TRY(status);
  }
  return &found->second;
}

Result<bool> MBarriers::deliver() {
  for (bool isAwaited : {true, false}) {
    bool delivered = false;
    for (MBarrier &barrier : std::views::values(barriers)) {
      if (barrier.hasCopies() && barrier.hasWaiters() == isAwaited) {
        GPURUNNER_TRY(barrier.deliver());
        delivered = true;
      }
    }
    if (delivered)
      return true;
  }
  return false;
}

bool MBarriers::isPolled() const {
  return std::ranges::any_of(std::views::values(barriers), &MBarrier::isPolled);
}

void MBarriers::endPolls() {
  for (MBarrier &barrier : std::views::values(barriers))
    barrier.endPolls();
}

std::optional<Failure> MBarriers::explainHang() const {
  std::vector<MBarrier::Hang> hangs;
  for (const MBarrier &barrier : std::views::values(barriers))
    if (barrier.hasWaiters())
      hangs.push_back(barrier.explainHang());
  if (hangs.empty())
    return std::nullopt;
  return std::ranges::min_element(hangs, {}, &MBarrier::Hang::rank)->failure;
}
