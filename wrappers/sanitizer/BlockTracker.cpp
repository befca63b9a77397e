// Happens-before edges within a block. Threads that synchronize start a new
// epoch and join their clocks.

#include "sanitizer/BlockTracker.h"

#include <bit>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

void BlockTracker::enter(size_t thread) {
  currentBlock = this;
  running = thread;
}

BlockTracker::BlockTracker(ClusterTracker &cluster, int64_t number,
                           uint32_t subgroupSize, Range workgroup)
    : cluster(cluster), launch(cluster.launch),
      threads(cluster.addBlock(number, workgroup)), checker(cluster.checker),
      number(number), subgroupSize(subgroupSize), arrivals(threads.size()) {}

void BlockTracker::passBarrier() {
  Epoch epoch = checker.history.beginEpoch(threads.front().threadGroup);
  members.clear();
  for (Thread &thread : threads) {
    thread.epoch = thread.barrier = epoch;
    thread.lanes.clear();
    members.push_back(&thread);
  }
  cluster.share(members);
}

void BlockTracker::syncLanes(size_t first, uint64_t mask) {
  Epoch epoch = checker.history.beginEpoch(threads.front().threadGroup);
  std::vector<Epoch> known(subgroupSize);
  bool isWhole = unsigned(std::popcount(mask)) == subgroupSize;
  members.clear();
  for (uint64_t rest = mask; rest; rest &= rest - 1) {
    Thread &thread = threads[first + std::countr_zero(rest)];
    for (size_t lane = 0; lane < thread.lanes.size() && !isWhole; ++lane)
      known[lane] = std::max(known[lane], thread.lanes[lane]);
    known[std::countr_zero(rest)] = epoch;
    members.push_back(&thread);
  }
  for (Thread *thread : members) {
    thread->epoch = epoch;
    thread->lanes = known;
  }
  cluster.share(members);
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
  uint64_t numGroups = copies[running].numGroups;
  awaitGroupsBelow(numGroups - std::min<uint64_t>(numLeft, numGroups));
}

void BlockTracker::awaitAllCopies() { awaitGroupsBelow(UINT64_MAX); }

void BlockTracker::awaitGroupsBelow(uint64_t end) {
  Copies &own = copies[running];
  auto copy = own.pending.begin();
  for (; copy != own.pending.end() && copy->group < end; ++copy)
    replaceWrite(copy->to, copy->write,
                 threads[running].makeAccess(AccessKind::AwaitedWrite,
                                             copy->write.site));
  own.pending.erase(own.pending.begin(), copy);
}

Failure BlockTracker::reportDivergence(size_t thread, SiteId site,
                                       size_t present, size_t wanted) const {
  const Command &command = *launch.command;
  Failure failure{ExitStatus::Failed,
                  concat("divergence: only ", present, " of the ", wanted,
                         " threads that must reach this '", arrivals[thread].op,
                         "' together do, in kernel '", command.kernel,
                         "'; the first is thread ",
                         formatId(thread, command.shape.block), " of block ",
                         formatId(number, command.shape.grid)),
                  command.image->site(site)};
  launch.noteCallers(failure, {&arrivals[thread].address, 1});
  return failure;
}
