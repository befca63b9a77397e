// Happens-before edges within a block. Threads that synchronize start a new
// epoch and join their clocks.

#include "sanitizer/BlockTracker.h"

#include <bit>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

void BlockTracker::enter(size_t thread) {
  currentBlock = this;
  running = thread;
}

BlockTracker::BlockTracker(LaunchTracker &launch, int64_t number,
                           uint32_t subgroupSize, Range workgroup)
    : launch(launch), checker(launch.sanitizer.getChecker()), number(number),
      subgroupSize(subgroupSize), workgroup(workgroup),
      threads(volume(launch.command->shape.block),
              checker.start({launch.command, number})),
      arrivals(threads.size()) {
  for (size_t i = 0; i < threads.size(); ++i)
    threads[i].id = i;
  // Execution continues after an uninitialized read, so make the value benign.
  std::memset(workgroup.begin, 0, workgroup.size());
}

void BlockTracker::finish() {
  checker.regions.erase(workgroup);
  for (const Thread &thread : threads)
    checker.releases.publish(thread.acquired);
}

void BlockTracker::passBarrier() {
  ReleaseId acquired = 0;
  for (const Thread &thread : threads)
    acquired = checker.releases.merge(acquired, thread.acquired);
  Epoch epoch = checker.history.beginEpoch(threads.front().threadGroup);
  for (Thread &thread : threads) {
    thread.epoch = thread.barrier = epoch;
    thread.acquired = acquired;
    thread.lanes.clear();
  }
}

void BlockTracker::syncLanes(size_t first, uint64_t mask) {
  Epoch epoch = checker.history.beginEpoch(threads.front().threadGroup);
  std::vector<Epoch> known(subgroupSize);
  ReleaseId acquired = 0;
  for (uint64_t rest = mask; rest; rest &= rest - 1) {
    const Thread &thread = threads[first + std::countr_zero(rest)];
    for (size_t lane = 0; lane < thread.lanes.size(); ++lane)
      known[lane] = std::max(known[lane], thread.lanes[lane]);
    known[std::countr_zero(rest)] = epoch;
    acquired = checker.releases.merge(acquired, thread.acquired);
  }
  for (uint64_t rest = mask; rest; rest &= rest - 1) {
    Thread &thread = threads[first + std::countr_zero(rest)];
    thread.epoch = epoch;
    thread.acquired = acquired;
    thread.lanes = known;
  }
}

void BlockTracker::replaceWrite(Range range, Access from, Access to) {
  if (Region *region = checker.regions.find(range.begin))
    region->shadow.replaceWrite(range.begin - region->range.begin, range.size(),
                                from, to);
}

void BlockTracker::startCopy(Range to, SiteId site) {
  const Thread &thread = threads[running];
  Access write = thread.makeAccess(AccessKind::PendingWrite, site);
  replaceWrite(to, thread.makeAccess(AccessKind::Write, site), write);
  Copies &own = copies[running];
  own.pending.push_back({to, write, own.numGroups});
}

void BlockTracker::awaitCopies(uint32_t numLeft) {
  Copies &own = copies[running];
  auto copy = own.pending.begin();
  for (; copy != own.pending.end() && copy->group + numLeft < own.numGroups;
       ++copy)
    replaceWrite(copy->to, copy->write,
                 threads[running].makeAccess(AccessKind::AwaitedWrite,
                                             copy->write.site));
  own.pending.erase(own.pending.begin(), copy);
}

Failure BlockTracker::reportDivergence(size_t thread, SiteId site,
                                       size_t present, size_t wanted) const {
  const Command &command = *launch.command;
  return {ExitStatus::Failed,
          concat("divergence: only ", present, " of the ", wanted,
                 " threads that must reach this '", arrivals[thread].op,
                 "' together do, in kernel '", command.kernel,
                 "'; the first is thread ",
                 formatId(thread, command.shape.block), " of block ",
                 formatId(number, command.shape.grid)),
          command.image->site(site)};
}
