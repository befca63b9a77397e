// Schedules a grid's blocks in order. While one spins, further blocks start, up
// to the number that a GPU would keep resident.

#include "cpu/Grid.h"
#include "core/Console.h"

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>

using namespace gpurunner;
using namespace gpurunner::cpu;
using Clock = std::chrono::steady_clock;

// An H100 has 132 cores, each with room for 32 blocks and 2048 threads.
static constexpr int64_t maxResidentBlocks = int64_t(132) * 32;
static constexpr int64_t maxResidentThreads = int64_t(132) * 2048;
/// On a GPU, blocks near one that fails an assertion are already running.
/// Always running this many keeps the output independent of host scheduling.
static constexpr int64_t blocksAfterAssertion = 128;
/// How long all must spin, with nothing changing, to count as a deadlock.
static constexpr std::chrono::seconds deadlockTime(1);

Grid::Grid(const CpuKernel &kernel, const Launch &launch, Activity &activity)
    : run(Run::current()), kernel(kernel), shape(launch.shape),
      site(*launch.site), hostIsConcurrent(launch.hostIsConcurrent),
      arguments(launch.arguments.size() / sizeof(Chunk) + 1),
      activity(activity), numBlocks(volume(launch.shape.grid)), end(numBlocks) {
  std::ranges::copy(launch.arguments,
                    reinterpret_cast<std::byte *>(arguments.data()));
  if (launch.monitorData)
    tracker.emplace(sanitizer::LaunchTracker{
        *Sanitizer::current(),
        std::static_pointer_cast<const sanitizer::Command>(
            launch.monitorData)});
}

bool Grid::take(int64_t count, int64_t &first, int64_t &last) {
  first = next.fetch_add(count, std::memory_order_relaxed);
  last = std::min<int64_t>(first + count, end);
  return first < last;
}

void Grid::fail(int64_t block, Failure failure) {
  std::scoped_lock lock(mutex);
  failures.emplace(block, std::move(failure.locate(site)));
  end = std::min<int64_t>(end, block + 1);
  activity.hasFailed = true;
}

void Grid::finish(BlockRun &block) {
  if (block.tracker)
    block.tracker->finish();
  if (block.messages.empty())
    return;
  std::scoped_lock lock(mutex);
  std::vector<uint64_t> &words = messages[block.number];
  words = std::exchange(block.messages, {});
  for (size_t i = 0; i < words.size(); i += 2 + words[i + 1]) {
    if (kernel.image->messages[words[i]].kind != DeviceMessage::Kind::Print) {
      // The console replaces this with a detailed message.
      failures.emplace(block.number, Failure(ExitStatus::Failed,
                                             "an assertion failed", site));
      end = std::min<int64_t>(end, block.number + blocksAfterAssertion);
      activity.hasFailed = true;
      return;
    }
  }
}

void Grid::runLoops(BlockRun &block, unsigned numWorkers) {
  // Guided self-scheduling: large chunks avoid false sharing, and small ones at
  // the end balance the load.
  auto chunk = [&] {
    return std::max<int64_t>((end - next) / (numWorkers * int64_t(4)), 1);
  };
  for (int64_t first = 0, last = 0; take(chunk(), first, last);) {
    for (; first < last && first < end.load(std::memory_order_relaxed);
         ++first) {
      block.begin(*kernel.entry, shape, arguments.data(), first);
      block.proceed();
      finish(block);
    }
  }
}

Failure Grid::describeDeadlock(const BlockRun &block) const {
  if (std::optional<Failure> divergence = block.findDivergence())
    return *divergence;
  if (tracker && tracker->deferredFinding)
    return *tracker->deferredFinding;
  Failure failure(ExitStatus::Failed,
                  concat("deadlock: no thread of ", block.describePosition(),
                         " can go on"));
  block.describeWaits(failure, *kernel.image);
  if (hasBlocksLeft())
    failure.note("the rest of the grid cannot start until a block has ended, "
                 "just as on a GPU");
  return failure;
}

namespace {
/// Detects that the blocks of one host thread keep revisiting the same states.
class LivelockDetector {
public:
  explicit LivelockDetector(Activity &activity) : activity(activity) {}

  /// Takes the blocks' fingerprint after each has run a time slice. Returns
  /// true on deadlock.
  bool update(uint64_t fingerprint) {
    // Blocks that spin with barriers go through a short cycle of states.
    if (std::ranges::find(recent, fingerprint) == recent.end()) {
      recent[count++ % recent.size()] = fingerprint;
      stuck.reset();
    } else if (!stuck) {
      stuck.emplace(activity.stuck);
    }
    if (!stuck || !activity.isAllStuck())
      since = Clock::now();
    if (stuck)
      std::this_thread::yield();
    return Clock::now() - since > deadlockTime;
  }

private:
  Activity &activity;
  std::array<uint64_t, 16> recent{};
  size_t count = 0;
  std::optional<ScopedIncrement> stuck;
  Clock::time_point since = Clock::now();
};
} // namespace

void Grid::runCoroutines(BlockRun *&current) {
  // Thread-local, because `current` must stay valid after a crash jumps out.
  static thread_local std::list<BlockRun> resident, idle;
  idle.splice(idle.end(), resident);
  auto room = size_t(
      std::min(maxResidentBlocks, maxResidentThreads / volume(shape.block)));
  LivelockDetector stuck(activity);
  std::optional<ScopedIncrement> spinning;

  while (true) {
    // Doubling the resident blocks bounds the time that is spent spinning.
    size_t wanted = std::min(room, std::max<size_t>(2 * resident.size(), 1));
    for (int64_t number = 0, last = 0;
         resident.size() < wanted && take(1, number, last);) {
      if (idle.empty())
        idle.emplace_back();
      resident.splice(resident.end(), idle, idle.begin());
      resident.back().begin(*kernel.entry, shape, arguments.data(), number,
                            tracker ? &*tracker : nullptr);
    }
    if (resident.empty())
      break;

    uint64_t fingerprint = std::min<int64_t>(next, end);
    for (auto it = resident.begin(); it != resident.end();) {
      current = &*it;
      BlockRun::Outcome outcome = current->proceed();
      if (outcome == BlockRun::Outcome::Spinning && !activity.hasFailed) {
        fingerprint = fingerprint * 31 + (it++)->fingerprint();
        continue;
      }
      finish(*current);
      if (outcome == BlockRun::Outcome::Deadlocked)
        fail(current->number, describeDeadlock(*current));
      idle.splice(idle.begin(), resident, it++);
    }
    if (tracker && !resident.empty()) {
      spinning.emplace(activity.spinning);
      tracker->sanitizer.yieldLock();
    }
    if (!resident.empty() && !hostIsConcurrent && stuck.update(fingerprint)) {
      finish(resident.front());
      fail(resident.front().number, describeDeadlock(resident.front()));
    }
  }
  idle.resize(std::min<size_t>(idle.size(), 1));
}

Failure Grid::describe(const Crash &crash, const BlockRun &block) const {
  bool isAccess = crash.signal == SIGSEGV || crash.signal == SIGBUS;
  Failure failure(ExitStatus::Failed,
                  concat("the kernel ",
                         isAccess && crash.hasAddress && !crash.isStackOverflow
                             ? "accessed memory out of bounds"
                             : "crashed",
                         " in ", block.describePosition(), ", with ",
                         crash.describe()));
  for (const char *address : crash.trace) {
    if (SiteId id = kernel.object->findSite(address)) {
      failure.note("it was at this op", kernel.image->site(id));
      break;
    }
  }
  return failure;
}

void Grid::work(unsigned numWorkers) {
  static thread_local BlockRun loops;
  BlockRun *current = &loops;
  Run::Scope scope(run);
  std::unique_lock<Sanitizer> lock;
  if (tracker) {
    lock = std::unique_lock(tracker->sanitizer);
    tracker->stackTop = __builtin_frame_address(0);
  }
  std::optional<Crash> crash = callGuarded([&] {
    kernel.entry->runBlock ? runLoops(loops, numWorkers)
                           : runCoroutines(current);
  });
  if (crash) {
    sanitizer::BlockTracker::leave();
    finish(*current);
  }
  if (tracker && tracker->finding)
    fail(current->number, *tracker->finding);
  else if (tracker && tracker->deferredFinding && failures.empty())
    fail(numBlocks - 1, *tracker->deferredFinding);
  else if (crash && crash->signal)
    fail(current->number, describe(*crash, *current));
}

Status Grid::takeStatus() {
  return failures.empty() ? Status() : std::move(failures.begin()->second);
}

void Grid::postMessages() {
  for (const auto &[block, words] : std::exchange(messages, {})) {
    if (block >= end)
      return;
    for (size_t i = 0; i < words.size(); i += 2 + words[i + 1])
      kernel.console->post(*kernel.image, words[i],
                           std::span(words).subspan(i + 2, words[i + 1]));
  }
}
