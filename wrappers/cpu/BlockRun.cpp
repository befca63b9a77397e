// The scheduler of a block's coroutines.

#include "cpu/BlockRun.h"
#include "contracts/FiberAbi.h"
#include "core/CrashGuard.h"

#include <algorithm>
#include <bit>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// How long lanes wait to reconverge. It is bounded because the missing lanes
/// may be spinning on the waiting ones.
static constexpr uint32_t maxRoundsHeld = 4096;

Thread *gpurunner::gpurunnerCpuThread() { return BlockRun::current->running; }

void *gpurunner::gpurunnerCpuAllocate(uint64_t bytes, uint64_t alignment) {
  return std::memset(BlockRun::current->arena.allocate(bytes, alignment), 0,
                     bytes);
}

void gpurunner::gpurunnerCpuPost(uint32_t message, const uint64_t *words,
                                 uint32_t count) {
  std::vector<uint64_t> &messages = BlockRun::getCurrent().messages;
  messages.insert(messages.end(), {message, count});
  messages.insert(messages.end(), words, words + count);
}

void gpurunner::gpurunnerCpuAbort() {
  abandonGuardedCall();
  std::abort();
}

/// The padding keeps a small overrun away from the runtime's own data.
static size_t pad(size_t bytes) {
  return (bytes + blockAlignment) / blockAlignment * blockAlignment;
}

size_t BlockRun::countBytes(const KernelLaunch &launch) {
  return pad(launch.entry.workgroupBytes + launch.shape.dynamicWorkgroupBytes) +
         pad(launch.entry.spillBytes);
}

void BlockRun::begin(KernelLaunch &owner, int64_t blockNumber, char *memory) {
  launch = &owner;
  number = blockNumber;
  const LaunchShape &shape = launch->shape;
  for (int axis = 0; axis < 3; ++axis) {
    block.ids[BlockIdX + axis] = blockNumber % shape.grid[axis];
    blockNumber /= shape.grid[axis];
    block.ids[BlockSizeX + axis] = shape.block[axis];
    block.ids[GridSizeX + axis] = shape.grid[axis];
    block.ids[ClusterSizeX + axis] = std::max<int64_t>(shape.cluster[axis], 1);
  }
  block.ids[DynamicBytes] = shape.dynamicWorkgroupBytes;
  block.arguments = launch->arguments;
  block.workgroup = memory;
  spill = memory + pad(getWorkgroup().size());
  arena.release();
  messages.clear();
  running = nullptr;
}

void BlockRun::runLoops() {
  current = this;
  launch->entry.runBlock(&block, block.workgroup, spill);
}

void BlockRun::createThreads(sanitizer::ClusterTracker *cluster) {
  const int64_t *size = &block.ids[BlockSizeX];
  threads.clear();
  for (int64_t z = 0; z < size[2]; ++z)
    for (int64_t y = 0; y < size[1]; ++y)
      for (int64_t x = 0; x < size[0]; ++x)
        threads.push_back({.ids = {x, y, z, int64_t(threads.size())},
                           .block = &block,
                           .wait = Wait::Ready});
  if (!hasFibers(launch->image))
    fibers.reset();
  else if (!fibers || fibers->size() < threads.size())
    fibers.emplace(threads.size());
  size_t subgroupSize = launch->entry.subgroupSize;
  roundsHeld.assign((threads.size() + subgroupSize - 1) / subgroupSize, 0);
  counts = {};
  stalls.assign(threads.size(), {});
  requests.clear();
  picked.clear();
  passed.clear();
  // What an uninitialized read gets must not depend on the blocks before.
  std::fill(block.workgroup, spill, 0);
  tracker.reset();
  if (cluster)
    tracker.emplace(*cluster, number, subgroupSize,
                    Range{block.workgroup, spill});
}

std::span<Thread> BlockRun::getSubgroup(size_t index) {
  size_t size = launch->entry.subgroupSize, first = index * size;
  return std::span(threads).subspan(first,
                                    std::min(size, threads.size() - first));
}

void BlockRun::run(Thread &thread, bool preempts) {
  running = &thread;
  if (tracker)
    tracker->enter(thread.ids[LinearThreadId]);
  if (tracker && fibers)
    tracker->launch.stackTop = fibers->getTop(thread);
  if (thread.wait == Wait::Yield)
    thread.observed = 0;
  do {
    if (fibers)
      fibers->resume(thread, launch->entry.startThread);
    else if (thread.frame)
      (*static_cast<void (**)(void *)>(thread.frame))(thread.frame);
    else
      launch->entry.startThread(&thread);
  } while (thread.wait == Wait::Preempted && !preempts);
}

void BlockRun::runRound(bool preempts) {
  current = this;
  for (uint32_t subgroup : picked)
    for (Thread &thread : getSubgroup(subgroup))
      if (thread.wait == Wait::Ready)
        run(thread, preempts);
  for (size_t subgroup = 0; tracer && subgroup < roundsHeld.size(); ++subgroup)
    runInLockstep(subgroup);
  counts = {};
  for (Thread &thread : threads) {
    // A thread that has just had its turn must be seen to spin.
    if (thread.wait == Wait::Ready ||
        (thread.wait == Wait::Yield && picked.empty() && !tracer))
      run(thread, preempts);
    ++counts[size_t(thread.wait)];
  }
  picked.clear();
  running = nullptr;
  sanitizer::BlockTracker::leave();
}

void BlockRun::resumePreempted(sanitizer::Schedule *schedule) {
  for (uint32_t subgroup = 0; subgroup < roundsHeld.size(); ++subgroup)
    if (std::ranges::count(getSubgroup(subgroup), Wait::Preempted,
                           &Thread::wait))
      picked.push_back(subgroup);
  if (schedule)
    schedule->pick(picked);
  for (uint32_t subgroup : picked)
    for (Thread &thread : getSubgroup(subgroup))
      if (thread.wait == Wait::Preempted)
        thread.wait = Wait::Ready;
}

bool BlockRun::areTogether(const Thread &one, const Thread &other) const {
  return one.wait == other.wait && one.order == other.order &&
         tracker->areInSameIteration(one.ids[LinearThreadId],
                                     other.ids[LinearThreadId]);
}

/// The lanes for which `test` holds.
template <typename Test>
static uint64_t select(std::span<const Thread> lanes, const Test &test) {
  uint64_t mask = 0;
  for (size_t lane = 0; lane < lanes.size(); ++lane)
    mask |= uint64_t(test(lanes[lane])) << lane;
  return mask;
}

static void resumeLanes(std::span<Thread> lanes, uint64_t group) {
  for (uint64_t rest = group; rest; rest &= rest - 1) {
    Thread &thread = lanes[std::countr_zero(rest)];
    thread.wait = Wait::Ready;
    thread.lanes = group;
  }
}

/// Goes on from join to join, for as long as the earliest lanes wait for
/// nothing else. Unlike releaseLanes(), it does not wait for lanes that spin.
void BlockRun::runInLockstep(size_t subgroup) {
  std::span<Thread> lanes = getSubgroup(subgroup);
  uint64_t group = select(lanes, [](const Thread &one) {
    return one.wait == Wait::Ready || one.wait == Wait::Yield;
  });
  while (group) {
    for (uint64_t rest = group; rest; rest &= rest - 1)
      run(lanes[std::countr_zero(rest)], /*preempts=*/false);
    tracer->flush(subgroup);

    uint32_t first = UINT32_MAX;
    for (const Thread &thread : lanes)
      if (thread.wait == Wait::Converge || thread.wait == Wait::Lanes ||
          thread.wait == Wait::Blocked)
        first = std::min(first, thread.order);
    group = select(lanes, [&](const Thread &one) {
      return one.wait == Wait::Converge && one.order == first;
    });
    resumeLanes(lanes, group);
    if (group)
      roundsHeld[subgroup] = 0;
  }
}

/// Resumes each group of lanes in state `wait` whose members have all arrived.
/// Returns whether there was one.
bool BlockRun::releaseGroups(std::span<Thread> lanes, Wait wait) {
  if (!count(wait))
    return false;
  bool isCollective = wait == Wait::Collective, released = false;
  uint64_t waiting =
      select(lanes, [&](const Thread &one) { return one.wait == wait; });
  while (waiting) {
    Thread first = lanes[std::countr_zero(waiting)];
    uint64_t group = waiting & select(lanes, [&](const Thread &one) {
                       return one.lanes == first.lanes &&
                              (!isCollective || areTogether(one, first));
                     });
    uint64_t expected = first.lanes & select(lanes, [&](const Thread &one) {
                          return isCollective || one.wait != Wait::Ended;
                        });
    waiting &= ~group;
    if (expected & ~group)
      continue;
    resumeLanes(lanes, group);
    released = true;
    if (isCollective)
      passed.insert(first.order);
    else if (wait == Wait::Sync)
      tracker->syncLanes(lanes.front().ids[LinearThreadId], group);
  }
  return released;
}

/// Returns whether any lane of this subgroup can make progress.
bool BlockRun::releaseLanes(std::span<Thread> lanes, uint32_t &held) {
  bool released = false;
  for (Wait wait : {Wait::Lanes, Wait::Sync, Wait::Collective})
    released |= releaseGroups(lanes, wait);
  if (!count(Wait::Converge))
    return released;

  // Min-PC reconvergence: resume the lanes that are earliest in program order.
  // Runnable or spinning lanes may be earlier still, so wait for those first.
  uint32_t first = UINT32_MAX;
  for (const Thread &thread : lanes)
    if (thread.wait == Wait::Converge)
      first = std::min(first, thread.order);
  if (first == UINT32_MAX)
    return released;
  auto isEarlier = [&](Wait wait) {
    return select(lanes, [&](const Thread &one) {
      return one.wait == wait && one.order < first;
    });
  };
  if (isEarlier(Wait::Preempted))
    return released;
  bool othersMayCome = isEarlier(Wait::Ready) || isEarlier(Wait::Yield);
  if (othersMayCome && ++held < maxRoundsHeld)
    return true;
  held = 0;
  resumeLanes(lanes, select(lanes, [&](const Thread &one) {
                return one.wait == Wait::Converge && one.order == first;
              }));
  return true;
}

/// Called when every thread is at a barrier or has ended. As on a GPU that
/// releases them, but the sanitizer requires all to be at the same barrier.
bool BlockRun::releaseBarrier() {
  if (tracker) {
    const Thread &first = threads.front();
    if (first.wait != Wait::Barrier ||
        !std::ranges::all_of(threads, [&](const Thread &thread) {
          return areTogether(thread, first);
        }))
      return false;
    tracker->passBarrier();
    passed.insert(first.order);
  }
  bool released = false;
  for (Thread &thread : threads) {
    if (thread.wait == Wait::Barrier) {
      thread.wait = Wait::Ready;
      released = true;
    }
  }
  return released;
}

void BlockRun::meet(const Request &request) {
  requests.resize(threads.size());
  requests[getRunning()] = request;
  stall(getRunning(), request.groupSize > launch->entry.subgroupSize
                          ? "for the rest of the warpgroup"
                          : "for other lanes of the subgroup");
}

/// Executes each instruction whose whole group has come to it.
Result<bool> BlockRun::executeRequests() {
  bool executed = false;
  for (size_t next = 0; next < requests.size();) {
    const Request &leader = requests[next++];
    if (!leader)
      continue;
    size_t first = (next - 1) / leader.groupSize * leader.groupSize;
    std::span group = std::span(requests).subspan(
        first, std::min<size_t>(leader.groupSize, threads.size() - first));
    if (!std::ranges::all_of(group, [&](const Request &one) {
          return one ? one.execute == leader.execute &&
                           one.instruction == leader.instruction
                     : hasEnded(&one - requests.data());
        }))
      continue;
    for (size_t i = 0; i < group.size(); ++i)
      wake(first + i);
    GPURUNNER_TRY(leader.execute(*this, first, group));
    std::ranges::fill(group, Request());
    next = first + group.size();
    executed = true;
  }
  return executed;
}

bool BlockRun::releaseStalls() {
  bool released = false;
  for (size_t i = 0; i < threads.size(); ++i) {
    if (threads[i].wait == Wait::Blocked && !stalls[i].reason) {
      threads[i].wait = Wait::Ready;
      threads[i].lanes = stalls[i].result;
      released = true;
    }
  }
  return released;
}

Result<bool> BlockRun::release() {
  if (count(Wait::Barrier) == countLive())
    return releaseBarrier();

  bool released = false;
  if (count(Wait::Blocked)) {
    GPURUNNER_LET(executed, executeRequests());
    released = releaseStalls() || executed;
  }
  for (size_t i = 0; i < roundsHeld.size(); ++i)
    released |= releaseLanes(getSubgroup(i), roundsHeld[i]);
  return released;
}

uint64_t BlockRun::fingerprint() const {
  uint64_t hash = countLive() + messages.size();
  for (const Thread &thread : threads) {
    std::string_view frame(static_cast<char *>(thread.frame),
                           thread.frameBytes);
    hash = hash * 31 + std::hash<std::string_view>()(frame) + thread.observed;
  }
  return hash;
}
