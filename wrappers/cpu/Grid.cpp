// Schedules a grid's clusters in order. While one spins, further ones start, up
// to the number that a GPU would keep resident. With the sanitizer, a few run
// at a time, and take turns at their atomic accesses.

#include "cpu/Grid.h"
#include "core/Callers.h"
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
/// How many clusters take turns.
static constexpr size_t numInterleaved = 8;
/// On a GPU, blocks near one that fails an assertion are already running.
/// Always running this many keeps the output independent of host scheduling.
static constexpr int64_t blocksAfterAssertion = 128;
/// How long all must spin, with nothing changing, to count as a deadlock.
static constexpr std::chrono::seconds deadlockTime(1);

Grid::Grid(const CpuKernel &kernel, const Launch &issued, Trace trace,
           Activity &activity)
    : run(Run::current()), kernel(kernel), site(*issued.site),
      hostIsConcurrent(issued.hostIsConcurrent),
      arguments(issued.arguments.size() / sizeof(Chunk) + 1),
      activity(activity), observer(std::move(trace.observer)),
      launch{observer ? *trace.entry : *kernel.entry,
             *kernel.image,
             kernel.name,
             issued.shape,
             arguments.data(),
             observer.get(),
             observer != nullptr},
      numClusters(volume(issued.shape.grid) /
                  volume(ClusterRun::getSize(launch))),
      end(numClusters) {
  std::ranges::copy(issued.arguments,
                    reinterpret_cast<std::byte *>(arguments.data()));
  if (!issued.monitorData)
    return;
  Sanitizer &sanitizer = *Sanitizer::current();
  launch.tracker.emplace(sanitizer::LaunchTracker{
      sanitizer,
      std::static_pointer_cast<const sanitizer::Command>(issued.monitorData)});
  launch.tracker->noteCallers = std::bind_front(&Grid::addCallers, this);
  launch.schedule = &sanitizer.schedule;
}

bool Grid::take(int64_t count, int64_t &first, int64_t &last) {
  if (launch.isTraced) {
    isTraceOver = isTraceOver || next >= end || !observer->wants(next);
    if (isTraceOver)
      return false;
  }
  first = next.fetch_add(count, std::memory_order_relaxed);
  last = std::min<int64_t>(first + count, end);
  return first < last;
}

void Grid::fail(const ClusterRun &cluster, Failure failure) {
  if (cluster.tracker)
    cluster.tracker->explain(failure);
  std::scoped_lock lock(mutex);
  failures.emplace(cluster.number, std::move(failure.locate(site)));
  end = std::min<int64_t>(end, cluster.number + 1);
  activity.hasFailed = true;
}

void Grid::finish(ClusterRun &cluster) {
  for (BlockRun &block : cluster.blocks) {
    if (block.messages.empty())
      continue;
    std::scoped_lock lock(mutex);
    const std::vector<uint64_t> &words =
        (messages[block.number] = {cluster.number,
                                   std::exchange(block.messages, {})})
            .second;
    for (size_t i = 0; i < words.size(); i += 2 + words[i + 1]) {
      if (kernel.image->messages[words[i]].kind == DeviceMessage::Kind::Print)
        continue;
      // The console replaces this with a detailed message.
      failures.emplace(cluster.number, Failure(ExitStatus::Failed,
                                               "an assertion failed", site));
      end = std::min<int64_t>(end, cluster.number + blocksAfterAssertion);
      activity.hasFailed = true;
    }
  }
  if (cluster.failure)
    fail(cluster, *cluster.failure);
  if (cluster.tracker)
    cluster.tracker->finish();
}

void Grid::runLoops(ClusterRun &cluster, unsigned numWorkers) {
  // Guided self-scheduling: large chunks avoid false sharing, and small ones at
  // the end balance the load.
  auto chunk = [&] {
    return std::max<int64_t>((end - next) / (numWorkers * int64_t(4)), 1);
  };
  for (int64_t first = 0, last = 0; take(chunk(), first, last);) {
    for (; first < last && first < end.load(std::memory_order_relaxed);
         ++first) {
      cluster.begin(launch, first);
      cluster.proceed();
      finish(cluster);
    }
  }
}

Failure Grid::describeDeadlock(const ClusterRun &cluster) const {
  Failure failure = cluster.describeDeadlock();
  if (hasBlocksLeft() && failure.error.text.starts_with("deadlock"))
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

void Grid::runCoroutines(ClusterRun *&current) {
  using Outcome = ClusterRun::Outcome;
  // Thread-local, because `current` must stay valid after a crash jumps out.
  static thread_local std::list<ClusterRun> resident, idle;
  static thread_local std::vector<std::list<ClusterRun>::iterator> turns;
  idle.splice(idle.end(), resident);
  auto room = size_t(std::min(maxResidentBlocks,
                              maxResidentThreads / volume(launch.shape.block)) /
                     volume(ClusterRun::getSize(launch)));
  LivelockDetector stuck(activity);
  std::optional<ScopedIncrement> spinning;

  for (size_t wanted = 1;;) {
    for (int64_t number = 0, last = 0;
         resident.size() < std::min(wanted, room) && take(1, number, last);) {
      if (idle.empty())
        idle.emplace_back();
      resident.splice(resident.end(), idle, idle.begin());
      resident.back().begin(launch, number);
    }
    if (resident.empty())
      break;

    turns.clear();
    for (auto it = resident.begin(); it != resident.end(); ++it)
      turns.push_back(it);
    bool takesTurns = std::ranges::any_of(resident, &ClusterRun::isPreempted);
    if (takesTurns)
      launch.schedule->pick(turns);
    for (size_t i = 0; i < turns.size(); ++i) {
      auto it = turns[i];
      current = &*it;
      Outcome outcome = current->proceed(
          takesTurns ? sanitizer::Schedule::countTurns(i, turns.size()) : 1,
          /*isBrief=*/takesTurns);
      if (outcome == Outcome::Preempted ||
          (outcome == Outcome::Spinning && !activity.hasFailed))
        continue;
      finish(*current);
      if (outcome == Outcome::Deadlocked)
        fail(*current, describeDeadlock(*current));
      idle.splice(idle.begin(), resident, it);
    }

    if (resident.empty() ||
        std::ranges::any_of(resident, &ClusterRun::isPreempted)) {
      wanted = resident.empty() ? 1 : numInterleaved;
      continue;
    }
    // All spin. Doubling their number bounds the time that is spent on that.
    wanted = 2 * resident.size();
    if (launch.tracker) {
      spinning.emplace(activity.spinning);
      launch.tracker->sanitizer.yieldLock();
    }
    uint64_t fingerprint = std::min<int64_t>(next, end);
    for (const ClusterRun &cluster : resident)
      fingerprint = fingerprint * 31 + cluster.fingerprint();
    if (!hostIsConcurrent && stuck.update(fingerprint)) {
      finish(resident.front());
      fail(resident.front(), describeDeadlock(resident.front()));
    }
  }
  idle.resize(std::min<size_t>(idle.size(), 1));
}

void Grid::addCallers(Failure &failure,
                      std::span<const char *const> trace) const {
  noteCallers(failure, kernel.object->findFrames(trace), kernel.image->sites,
              site);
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
  std::vector<SiteId> frames = kernel.object->findFrames(crash.trace);
  if (!frames.empty())
    failure.note("it was at this op", kernel.image->site(frames.front()));
  noteCallers(failure, frames, kernel.image->sites);
  return failure;
}

void Grid::work(unsigned numWorkers) {
  static thread_local ClusterRun loops;
  ClusterRun *current = &loops;
  Run::Scope scope(run);
  Run::Interruptible thread(run);
  std::optional<sanitizer::LaunchTracker> &tracker = launch.tracker;
  std::unique_lock<Sanitizer> lock;
  if (tracker) {
    lock = std::unique_lock(tracker->sanitizer);
    tracker->stackTop = __builtin_frame_address(0);
  }
  std::optional<Crash> crash = callGuarded(
      [&] {
        launch.entry.runBlock ? runLoops(loops, numWorkers)
                              : runCoroutines(current);
      },
      kernel.code);
  if (crash) {
    sanitizer::BlockTracker::leave();
    if (current->failure)
      addCallers(*current->failure, crash->trace);
    if (tracker && tracker->finding)
      addCallers(*tracker->finding, crash->trace);
    finish(*current);
  }
  if (tracker && tracker->finding)
    fail(*current, *tracker->finding);
  else if (crash && crash->signal)
    fail(*current, describe(*crash, current->getLast()));
  else if (crash && run.hasFailed())
    fail(*current, {ExitStatus::Failed, "the kernel was interrupted"});
  if (tracker && tracker->deferredFinding && failures.empty()) {
    failures.emplace(numClusters, tracker->deferredFinding->locate(site));
    activity.hasFailed = true;
  }
}

bool Grid::endTrace() {
  if (!std::exchange(launch.isTraced, false))
    return false;
  launch.entry = *kernel.entry;
  return observer->endTrace() && hasBlocksLeft();
}

Status Grid::takeStatus() {
  return failures.empty() ? Status() : std::move(failures.begin()->second);
}

void Grid::postMessages() {
  for (const auto &[block, posted] : std::exchange(messages, {})) {
    const auto &[cluster, words] = posted;
    if (cluster >= end)
      continue;
    for (size_t i = 0; i < words.size(); i += 2 + words[i + 1])
      kernel.console->post(*kernel.image, words[i],
                           std::span(words).subspan(i + 2, words[i + 1]), site);
  }
}
