// The scheduler of a cluster. Async copies complete as late as they can: when
// no thread can do anything else.

#include "cpu/ClusterRun.h"

using namespace gpurunner;
using namespace gpurunner::cpu;

/// The time slice of a cluster with a spinning thread, in rounds.
static constexpr unsigned roundsPerSlice = 32;
/// What a preemption costs of the budget if a thread has spun since the last.
/// A cluster that only waits thus soon stops being preempted, and counts as
/// spinning.
static constexpr int64_t costAfterSpin = 16;

Dim3 ClusterRun::getSize(const KernelLaunch &launch) {
  return (launch.entry.startThread || launch.observer) &&
                 launch.shape.hasCluster()
             ? launch.shape.cluster
             : Dim3{1, 1, 1};
}

/// The number in the grid of the block with `rank` in the cluster `number`.
static int64_t findBlock(const Dim3 &grid, const Dim3 &size, int64_t number,
                         int64_t rank) {
  if (volume(size) == 1)
    return number;
  int64_t block = 0, stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    int64_t count = grid[axis] / size[axis];
    block += (number % count * size[axis] + rank % size[axis]) * stride;
    number /= count;
    rank /= size[axis];
    stride *= grid[axis];
  }
  return block;
}

void ClusterRun::begin(KernelLaunch &owner, int64_t clusterNumber) {
  launch = &owner;
  number = clusterNumber;
  Dim3 size = getSize(owner);
  blocks.resize(volume(size));
  size_t stride = BlockRun::countBytes(owner), bytes = stride * blocks.size();
  if (bytes > capacity) {
    memory.reset(
        static_cast<char *>(std::aligned_alloc(blockAlignment, bytes)));
    capacity = memory ? bytes : 0;
  }
  int64_t place = owner.observer ? owner.observer->findCluster(number) : number;
  for (uint32_t rank = 0; rank < blocks.size(); ++rank) {
    BlockRun &block = blocks[rank];
    block.rank = rank;
    block.begin(owner, findBlock(owner.shape.grid, size, place, rank),
                memory.get() + rank * stride);
    block.tracer.reset();
    if (owner.isTraced)
      block.tracer.emplace(owner.observer->beginBlock(
          number, {memory.get(), memory.get() + bytes}));
  }
  last = 0;
  hasSpun = false;
  budget = owner.schedule ? owner.schedule->getBudget() : 0;
  lastOutcome = Outcome::Finished;
  failure.reset();
  tracker.reset();
  if (owner.entry.runBlock)
    return;

  units = {};
  if (owner.tracker)
    tracker.emplace(*owner.tracker);
  for (BlockRun &block : blocks)
    block.createThreads(tracker ? &*tracker : nullptr);
}

size_t ClusterRun::count(Wait wait) const {
  size_t sum = 0;
  for (const BlockRun &block : blocks)
    sum += block.count(wait);
  return sum;
}

/// Returns whether the next round can change anything but spinning threads.
Result<bool> ClusterRun::runRound() {
  for (BlockRun &block : blocks) {
    last = block.rank;
    block.runRound(/*preempts=*/budget > 0);
  }
  // Threads that exit can complete a barrier too.
  units.clusterBarrier.update(blocks);
  bool advances = false;
  for (BlockRun &block : blocks) {
    last = block.rank;
    GPURUNNER_LET(released, block.release());
    advances |= released;
  }
  return units.namedBarriers.update() || advances;
}

Result<ClusterRun::Outcome> ClusterRun::runCoroutines(unsigned spinsLeft) {
  units.mbarriers.endPolls();
  hasSpun = false;
  while (spinsLeft) {
    GPURUNNER_LET(advances, runRound());
    bool isSpinning = count(Wait::Yield);
    hasSpun |= isSpinning;
    spinsLeft -= isSpinning;
    // Threads that spin in step with each other must not starve the rest.
    if (advances && spinsLeft)
      continue;

    if (count(Wait::Preempted)) {
      budget -= hasSpun ? costAfterSpin : 1;
      for (BlockRun &block : blocks)
        block.resumePreempted(budget > 0 ? launch->schedule : nullptr);
      return Outcome::Preempted;
    }

    GPURUNNER_LET(hasDelivered, units.mbarriers.deliver());
    if (hasDelivered || units.copyGroups.flush())
      continue;
    if (units.mbarriers.isPolled()) {
      spinsLeft -= !isSpinning;
      if (spinsLeft)
        units.mbarriers.endPolls();
    } else if (!isSpinning) {
      if (std::ranges::any_of(blocks, &BlockRun::countLive))
        return Outcome::Deadlocked;
      if (tracker)
        GPURUNNER_TRY(tracker->checkExits());
      return Outcome::Finished;
    }
  }
  return Outcome::Spinning;
}

ClusterRun::Outcome ClusterRun::proceed(unsigned numTurns, bool isBrief) {
  current = this;
  if (launch->entry.runBlock) {
    for (BlockRun &block : blocks) {
      last = block.rank;
      block.runLoops();
    }
    return Outcome::Finished;
  }
  do {
    // One round may only end a spin, so a brief slice has two.
    Result<Outcome> outcome = runCoroutines(isBrief ? 2 : roundsPerSlice);
    if (outcome.failed()) {
      failure = std::move(outcome.failure());
      return Outcome::Finished;
    }
    lastOutcome = *outcome;
  } while (--numTurns && isPreempted() && !hasSpun);
  return lastOutcome;
}

uint64_t ClusterRun::fingerprint() const {
  uint64_t hash = 0;
  for (const BlockRun &block : blocks)
    hash = hash * 31 + block.fingerprint();
  return hash;
}

Failure ClusterRun::describeDeadlock() const {
  std::optional<Failure> cause = units.mbarriers.explainHang();
  if (!cause)
    cause = units.namedBarriers.explainHang();
  for (const BlockRun &block : blocks)
    if (!cause)
      if (std::optional<Failure> divergence = block.findDivergence())
        return *divergence;
  if (tracker && launch->tracker->deferredFinding)
    return *launch->tracker->deferredFinding;

  bool isCluster = blocks.size() > 1;
  Failure found = cause.value_or(Failure(
      ExitStatus::Failed,
      concat("deadlock: no thread of ", isCluster ? "the cluster of " : "",
             blocks.front().describePosition(), " can go on")));
  for (const BlockRun &block : blocks)
    block.describeWaits(found, isCluster);
  return found;
}

BlockRun &ClusterRun::findOwner(const char *address, BlockRun &fallback) {
  for (BlockRun &block : blocks)
    if (block.getWorkgroup().contains(address))
      return block;
  return fallback;
}

Result<char *> ClusterRun::map(const Caller &caller, char *address,
                               uint32_t rank) {
  if (rank >= blocks.size())
    return caller.blame("out of bounds",
                        concat("uses the block of rank ", rank,
                               ", in a cluster of ", blocks.size()));
  char *remote =
      blocks[rank].getWorkgroup().begin +
      (address - findOwner(address, *caller.block).getWorkgroup().begin);
  if (tracker)
    tracker->mirror(address, remote);
  return remote;
}
