// An async op is checked and recorded when it is issued, in an epoch that
// happens before nothing until a thread acquires its completion.

#include "sanitizer/ClusterTracker.h"

#include <algorithm>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

std::span<Thread> ClusterTracker::addBlock(int64_t number, Range workgroup) {
  size_t count = volume(launch.command->shape.block);
  Thread model = checker.start(
      {.command = launch.command, .block = number, .slot = numSlots}, first);
  first = first.value_or(model.threadGroup);
  numSlots += 1 + count;
  blocks.push_back({number, workgroup, std::vector(count, model),
                    std::vector<uint32_t>(count)});
  std::span threads(blocks.back().threads);
  for (size_t i = 0; i < count; ++i)
    threads[i].id = i;
  return threads;
}

//===----------------------------------------------------------------------===//
// Synchronization
//===----------------------------------------------------------------------===//

/// Adds all that happens before `thread` to `clock`, and ends its epoch.
void ClusterTracker::addOwnPast(Clock &clock, Thread &thread) {
  History &history = checker.history;
  size_t slot = history.getThreadGroup(thread.threadGroup).slot;
  clock.join(thread.known.seen);
  clock.raise(slot, thread.barrier);
  size_t size = thread.lanes.size();
  for (size_t lane = 0; lane < size; ++lane)
    clock.raise(slot + 1 + thread.id / size * size + lane, thread.lanes[lane]);
  thread.epoch = history.beginEpoch(thread.threadGroup);
  clock.raise(slot + 1 + thread.id, thread.epoch);
}

void ClusterTracker::release(Thread &thread, Signal &signal, bool isRelaxed) {
  signal.acquired = checker.releases.merge(
      signal.acquired, isRelaxed ? thread.released : thread.acquired);
  signal.known.completed.join(thread.known.completed);
  if (isRelaxed)
    return;
  addOwnPast(signal.known.seen, thread);
  signal.known.fencedWorkgroup.join(thread.known.fencedWorkgroup);
  signal.known.fencedGlobal.join(thread.known.fencedGlobal);
}

void ClusterTracker::acquire(Thread &thread, const Signal &signal) {
  for (size_t i = 0; i < allClocks.size(); ++i)
    joins[i].join(thread.known.*allClocks[i], signal.known.*allClocks[i]);
  thread.acquired = checker.releases.merge(thread.acquired, signal.acquired);
}

void ClusterTracker::share(std::span<Thread *const> threads) {
  Signal all;
  for (const Thread *thread : threads) {
    for (Clock Knowledge::*clock : allClocks)
      (all.known.*clock).join(thread->known.*clock);
    all.acquired = checker.releases.merge(all.acquired, thread->acquired);
  }
  for (Thread *thread : threads) {
    thread->known = all.known;
    thread->acquired = all.acquired;
  }
}

void ClusterTracker::fenceProxy(Thread &thread, bool forWorkgroup,
                                bool forGlobal) {
  if (forWorkgroup)
    addOwnPast(thread.known.fencedWorkgroup, thread);
  if (forGlobal)
    addOwnPast(thread.known.fencedGlobal, thread);
}

//===----------------------------------------------------------------------===//
// Async ops
//===----------------------------------------------------------------------===//

ThreadGroupId ClusterTracker::addTimeline(const Thread &issuer, Agent agent) {
  return checker.history.addThreadGroup({.command = launch.command,
                                         .block = getBlock(issuer).number,
                                         .agent = agent,
                                         .slot = numTimelines++},
                                        first);
}

Thread ClusterTracker::viewAsync(std::span<const Thread> issuers, Epoch epoch) {
  Thread view = issuers.front();
  for (const Thread &lane : issuers.subspan(1))
    acquire(view, {lane.known, lane.acquired});
  if (issuers.size() > 1)
    view.lanes.assign(issuers.size(), epoch);
  view.epoch = epoch;
  view.released = 0;
  view.expectsPartialOrder = false;
  return view;
}

void ClusterTracker::completeAsync(Epoch epoch, Knowledge &known) const {
  const History &history = checker.history;
  known.completed.raise(history.getThreadGroup(history.getOwner({epoch})).slot,
                        epoch + 1);
}

Checker::Accessor ClusterTracker::getAccessor(Thread &thread) {
  constexpr uint32_t warpSize = 32;
  return {thread,   /*isHost=*/false,        /*hasConcurrency=*/true,
          warpSize, &launch.deferredFinding, this};
}

Status ClusterTracker::access(Thread &thread, Range range, AccessKind kind,
                              SiteId site, const char *value) {
  return checker.access(getAccessor(thread), range, kind, value, site);
}

Status ClusterTracker::copy(Thread &thread, Range range, AccessKind kind,
                            SiteId site) {
  return kind == AccessKind::Read
             ? checker.copyOut(getAccessor(thread), range, site)
             : access(thread, range, kind, site);
}

//===----------------------------------------------------------------------===//
// The lifetime of workgroup memory
//===----------------------------------------------------------------------===//

void ClusterTracker::noteArrival(const Thread &thread) {
  ++getBlock(thread).numArrivals[thread.id];
}

void ClusterTracker::notePassedBarrier(const Thread &thread) {
  Block &block = getBlock(thread);
  block.numPassed = std::max(block.numPassed, block.numArrivals[thread.id]);
}

bool ClusterTracker::hasHeardFrom(const Thread &thread,
                                  const Block &block) const {
  size_t slot =
      checker.history.getThreadGroup(block.threads.front().threadGroup).slot;
  for (size_t i = 0; i <= block.threads.size(); ++i)
    if (thread.known.seen[slot + i])
      return true;
  return false;
}

Failure ClusterTracker::reportAbsence(const Block &owner, Access access,
                                      char *address, const char *lapse) {
  return checker.report(*checker.regions.find(address), address, access)
      .absentOwner(owner.number, lapse);
}

Status ClusterTracker::noteUse(const Thread &thread, Access access,
                               char *address) {
  Block &user = getBlock(thread);
  bool isOwn = user.workgroup.contains(address);
  if (isOwn && !checker.history.isAsync(access))
    return {};
  auto owner = std::ranges::find_if(blocks, [&](const Block &block) {
    return block.workgroup.contains(address);
  });
  if (owner == blocks.end())
    return {};
  // An atomic may have told the thread that the owner has started.
  if (!isOwn && !user.numPassed && !thread.acquired &&
      !hasHeardFrom(thread, *owner))
    return reportAbsence(*owner, access, address,
                         "that block may not have started; a cluster barrier "
                         "must come first");
  owner->uses[{checker.history.getOwner(access), thread.id}] = {
      access, address, user.numArrivals[thread.id]};
  return {};
}

Status ClusterTracker::checkExits() {
  for (const Block &block : blocks) {
    if (block.uses.empty())
      continue;
    // The block's memory lasts until the last of its threads has ended.
    Thread last = block.threads.front();
    for (const Thread &thread : block.threads)
      acquire(last, {thread.known, thread.acquired});
    for (const auto &[user, use] : block.uses) {
      bool isAsync = checker.history.isAsync(use.access);
      if (!checker.releases.happensBefore(use.access, last) &&
          (isAsync || use.numArrivals >= block.numPassed))
        return reportAbsence(
            block, use.access, use.address,
            isAsync
                ? "that block exits with no wait for this op to end"
                : "that block may exit first; a cluster barrier must follow");
    }
  }
  return {};
}

void ClusterTracker::finish() {
  for (const Block &block : blocks) {
    checker.regions.erase(block.workgroup);
    for (const Thread &thread : block.threads)
      checker.releases.publish(thread.acquired);
  }
}

/// Adds a workgroup buffer at `data`. `shape` is its sizes and its strides.
static void addRegion(Regions &regions, char *data, int64_t elementBytes,
                      std::vector<int64_t> shape, const Site &site) {
  auto rank = int64_t(shape.size() / 2);
  MemRefHeader header{data, data, 0};
  shape.insert(shape.begin(), sizeof(header) / sizeof(int64_t), 0);
  std::memcpy(shape.data(), &header, sizeof(header));
  regions.add(
      {{reinterpret_cast<MemRefHeader *>(shape.data()), rank, elementBytes},
       Storage::Workgroup,
       site});
}

void ClusterTracker::declare(Range range, SiteId site) {
  if (!range.empty() && !checker.regions.find(range.begin))
    addRegion(checker.regions, range.begin, 1, {int64_t(range.size()), 1},
              launch.command->image->site(site));
}

void ClusterTracker::mirror(char *own, char *remote) {
  const Region *model = checker.regions.find(own);
  if (!model || checker.regions.find(remote))
    return;
  const Layout &layout = model->layouts.front();
  std::vector<int64_t> shape = layout.sizes;
  shape.insert(shape.end(), layout.strides.begin(), layout.strides.end());
  addRegion(checker.regions, remote + (layout.data - own), layout.elementBytes,
            std::move(shape), model->site);
}

void ClusterTracker::suspect(Diagnostic sign) {
  sign.severity = Severity::Note;
  if (!suspicion)
    suspicion = std::move(sign);
}

void ClusterTracker::explain(Failure &failure) const {
  if (suspicion && suspicion->text != failure.error.text)
    failure.notes.insert(failure.notes.begin(), *suspicion);
}
