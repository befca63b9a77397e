// The scheduler of a block's coroutines.

#include "cpu/BlockRun.h"
#include "contracts/RuntimeCalls.h"
#include "core/CrashGuard.h"

#include <algorithm>
#include <bit>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// After this many rounds with a spinning thread, other blocks get a turn.
static constexpr unsigned roundsPerTurn = 32;
/// Lanes wait this long for others that may be on their way, and may as well be
/// waiting for them.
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
                     sanitizer::LaunchWatch *launch) {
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

  // The spare bytes keep a small overrun off the runtime's own data.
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
  watch.reset();
  if (launch) {
    watch.emplace(*launch, number, entry.subgroupSize,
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
    if (watch)
      watch->enter(thread.ids[LinearThreadId]);
    if (thread.wait == Wait::Yield)
      thread.observed = 0;
    if (thread.frame)
      (*static_cast<void (**)(void *)>(thread.frame))(thread.frame);
    else
      kernel->startThread(&thread);
    progress += thread.wait == Wait::Ended;
  }
  running = nullptr;
  sanitizer::BlockWatch::leave();
}

bool BlockRun::areTogether(const Thread &one, const Thread &other) const {
  return one.wait == other.wait && one.order == other.order &&
         watch->areInSameTrip(one.ids[LinearThreadId],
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

static void letGo(std::span<Thread> lanes, uint64_t group) {
  for (uint64_t rest = group; rest; rest &= rest - 1) {
    Thread &thread = lanes[std::countr_zero(rest)];
    thread.wait = Wait::Ready;
    thread.lanes = group;
  }
}

/// Lets go the groups of lanes that wait for each other in this way, and are
/// complete. Returns whether there were any.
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
    letGo(lanes, group);
    released = true;
    if (isCollective)
      passed.insert(first.order);
    else if (wait == Wait::Sync)
      watch->syncLanes(lanes.front().ids[LinearThreadId], group);
  }
  return released;
}

/// Returns whether it let any lane of this subgroup go on.
bool BlockRun::releaseLanes(std::span<Thread> lanes, uint32_t &held) {
  bool released = releaseGroups(lanes, Wait::Lanes);
  if (watch)
    for (Wait wait : {Wait::Sync, Wait::Collective})
      released |= releaseGroups(lanes, wait);

  // The lanes that are furthest behind go first, so that they catch up. Those
  // that were just released, or are spinning, may be further behind yet.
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
  letGo(lanes, select(lanes, [&](const Thread &one) {
          return one.wait == Wait::Converge && one.order == first;
        }));
  return true;
}

/// Every thread is at a barrier, or has ended. As on a GPU that will do, but
/// not for the sanitizer.
bool BlockRun::releaseBarrier() {
  if (watch) {
    const Thread &first = threads.front();
    if (first.wait != Wait::Barrier ||
        !std::ranges::all_of(threads, [&](const Thread &thread) {
          return areTogether(thread, first);
        }))
      return false;
    watch->passBarrier();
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
  for (unsigned spins = 0; spins < roundsPerTurn;) {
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
