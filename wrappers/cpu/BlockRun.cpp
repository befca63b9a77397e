// The scheduler of a block's coroutines.

#include "cpu/BlockRun.h"
#include "core/CrashGuard.h"

#include <algorithm>
#include <bit>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// The time slice of a block with a spinning thread, in rounds.
static constexpr unsigned roundsPerSlice = 32;
/// How long lanes wait to reconverge. It is bounded because the missing lanes
/// may be spinning on the waiting ones.
static constexpr uint32_t maxRoundsHeld = 4096;

static thread_local BlockRun *current = nullptr;

Thread *gpurunner::gpurunnerCpuThread() { return current->running; }

void *gpurunner::gpurunnerCpuAllocate(uint64_t bytes, uint64_t alignment) {
  return std::memset(current->arena.allocate(bytes, alignment), 0, bytes);
}

void gpurunner::gpurunnerCpuPost(uint32_t message, const uint64_t *words,
                                 uint32_t count) {
  current->messages.insert(current->messages.end(), {message, count});
  current->messages.insert(current->messages.end(), words, words + count);
}

void gpurunner::gpurunnerCpuAbort() {
  abandonGuardedCall();
  std::abort();
}

static size_t alignUp(size_t bytes) {
  return (bytes + blockAlignment - 1) / blockAlignment * blockAlignment;
}

void BlockRun::begin(const KernelEntry &entry, const LaunchShape &shape,
                     const void *arguments, int64_t blockNumber,
                     sanitizer::LaunchTracker *launch) {
  kernel = &entry;
  number = blockNumber;
  for (int axis = 0; axis < 3; ++axis) {
    block.ids[BlockIdX + axis] = blockNumber % shape.grid[axis];
    blockNumber /= shape.grid[axis];
    block.ids[BlockSizeX + axis] = shape.block[axis];
    block.ids[GridSizeX + axis] = shape.grid[axis];
    block.ids[ClusterSizeX + axis] = std::max<int64_t>(shape.cluster[axis], 1);
  }
  block.ids[DynamicBytes] = shape.dynamicWorkgroupBytes;
  block.arguments = arguments;

  // The padding keeps a small overrun away from the runtime's own data.
  size_t workgroupBytes =
      alignUp(entry.workgroupBytes + shape.dynamicWorkgroupBytes + 1);
  size_t bytes = workgroupBytes + alignUp(entry.spillBytes + 1);
  if (bytes > capacity) {
    memory.reset(
        static_cast<char *>(std::aligned_alloc(blockAlignment, bytes)));
    capacity = memory ? bytes : 0;
  }
  block.workgroup = memory.get();
  spill = memory.get() + workgroupBytes;
  arena.release();
  threads.clear();
  messages.clear();
  running = nullptr;
  tracker.reset();
  if (launch) {
    tracker.emplace(*launch, number, entry.subgroupSize,
                    Range{block.workgroup, spill});
    passed.clear();
  }
}

void BlockRun::createThreads() {
  const int64_t *size = &block.ids[BlockSizeX];
  for (int64_t z = 0; z < size[2]; ++z)
    for (int64_t y = 0; y < size[1]; ++y)
      for (int64_t x = 0; x < size[0]; ++x)
        threads.push_back({.ids = {x, y, z, int64_t(threads.size())},
                           .block = &block,
                           .wait = Wait::Ready});
  roundsHeld.assign(threads.size() / kernel->subgroupSize + 1, 0);
}

void BlockRun::runRound() {
  for (Thread &thread : threads) {
    if (thread.wait != Wait::Ready && thread.wait != Wait::Yield)
      continue;
    running = &thread;
    if (tracker)
      tracker->enter(thread.ids[LinearThreadId]);
    if (thread.wait == Wait::Yield)
      thread.observed = 0;
    if (thread.frame)
      (*static_cast<void (**)(void *)>(thread.frame))(thread.frame);
    else
      kernel->startThread(&thread);
    progress += thread.wait == Wait::Ended;
  }
  running = nullptr;
  sanitizer::BlockTracker::leave();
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

/// Resumes each group of lanes in state `wait` whose members have all arrived.
/// Returns whether there was one.
bool BlockRun::releaseGroups(std::span<Thread> lanes, Wait wait) {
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
  bool released = releaseGroups(lanes, Wait::Lanes);
  if (tracker)
    for (Wait wait : {Wait::Sync, Wait::Collective})
      released |= releaseGroups(lanes, wait);

  // Min-PC reconvergence: resume the lanes that are earliest in program order.
  // Runnable or spinning lanes may be earlier still, so wait for those first.
  uint32_t first = UINT32_MAX;
  for (const Thread &thread : lanes)
    if (thread.wait == Wait::Converge)
      first = std::min(first, thread.order);
  if (first == UINT32_MAX)
    return released;
  bool othersMayCome = select(lanes, [&](const Thread &one) {
    return (one.wait == Wait::Ready || one.wait == Wait::Yield) &&
           one.order < first;
  });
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

/// Returns whether the next round can change anything but spinning threads.
bool BlockRun::release() {
  if (std::ranges::all_of(threads, [](const Thread &thread) {
        return thread.wait == Wait::Barrier || thread.wait == Wait::Ended;
      }))
    return releaseBarrier();

  bool released = false;
  size_t size = kernel->subgroupSize;
  for (size_t first = 0; first < threads.size(); first += size)
    released |= releaseLanes(std::span(threads).subspan(
                                 first, std::min(size, threads.size() - first)),
                             roundsHeld[first / size]);
  return released;
}

BlockRun::Outcome BlockRun::proceed() {
  current = this;
  if (kernel->runBlock) {
    kernel->runBlock(&block, block.workgroup, spill);
    return Outcome::Finished;
  }

  if (threads.empty())
    createThreads();
  for (unsigned spins = 0; spins < roundsPerSlice;) {
    runRound();
    bool isSpinning = std::ranges::count(threads, Wait::Yield, &Thread::wait);
    spins += isSpinning;
    if (release() || isSpinning)
      continue;
    bool haveEnded = std::ranges::all_of(
        threads, [](const Thread &one) { return one.wait == Wait::Ended; });
    return haveEnded ? Outcome::Finished : Outcome::Deadlocked;
  }
  return Outcome::Spinning;
}

uint64_t BlockRun::fingerprint() const {
  uint64_t hash = progress + messages.size();
  for (const Thread &thread : threads) {
    std::string_view frame(static_cast<char *>(thread.frame),
                           thread.frameBytes);
    hash = hash * 31 + std::hash<std::string_view>()(frame) + thread.observed;
  }
  return hash;
}
