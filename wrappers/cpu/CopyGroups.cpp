// A copy in a group is performed when its thread waits for it.

#include "cpu/CopyGroups.h"

#include <utility>

using namespace gpurunner;
using namespace gpurunner::cpu;

sanitizer::Epoch CopyGroups::Timeline::begin(const Caller &caller,
                                             uint64_t group) {
  sanitizer::ClusterTracker &tracker = *caller.getTracker();
  if (!id)
    id = tracker.addTimeline(caller.getClock(), sanitizer::Agent::BulkCopies);
  return pending.emplace_back(group, tracker.beginAsync(*id)).second;
}

void CopyGroups::Timeline::waitBelow(const Caller &caller, uint64_t end) {
  for (; !pending.empty() && pending.front().first < end; pending.pop_front())
    caller.getTracker()->completeAsync(pending.front().second,
                                       caller.getClock().known);
}

Status CopyGroups::issue(const Caller &caller, BulkCopy copy) {
  GPURUNNER_TRY(copy.checkReduction(caller));
  Queue &queue = getQueue(caller);
  uint64_t group = queue.numGroups;
  if (caller.getTracker()) {
    GPURUNNER_TRY(copy.trackReads(caller, queue.reads.begin(caller, group)));
    GPURUNNER_TRY(copy.trackWrites(caller, queue.writes.begin(caller, group)));
  }
  queue.copies.emplace_back(group, std::move(copy));
  return {};
}

void CopyGroups::wait(const Caller &caller, uint32_t numLeft,
                      bool onlyForReads) {
  Queue &queue = getQueue(caller);
  uint64_t end = queue.numGroups - std::min<uint64_t>(numLeft, queue.numGroups);
  for (; !queue.copies.empty() && queue.copies.front().first < end;
       queue.copies.pop_front())
    queue.copies.front().second.perform();
  queue.reads.waitBelow(caller, end);
  if (!onlyForReads)
    queue.writes.waitBelow(caller, end);
}

bool CopyGroups::flush() {
  bool performed = false;
  for (auto &[thread, queue] : queues) {
    for (const auto &[group, copy] : queue.copies)
      copy.perform();
    performed |= !queue.copies.empty();
    queue.copies.clear();
  }
  return performed;
}
