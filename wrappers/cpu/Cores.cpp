// Starts worker threads lazily, when a grid first has enough blocks for them.

#include "cpu/Cores.h"

#include <algorithm>
#include <sched.h>

using namespace gpurunner::cpu;

unsigned Cores::count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
    return std::max(std::thread::hardware_concurrency(), 1U);
  return CPU_COUNT(&allowed);
}

void Cores::run(Grid &grid) {
  auto numWorkers = unsigned(std::min<int64_t>(numCores, grid.getMaxWorkers()));
  if (numWorkers == 1)
    return grid.work(numWorkers);

  std::unique_lock lock(mutex);
  while (helpers.size() + 1 < numWorkers)
    helpers.emplace_back(std::bind_front(&Cores::help, this));
  auto job = jobs.insert(jobs.end(), {&grid});
  lock.unlock();
  for (unsigned i = 1; i < numWorkers; ++i)
    hasJob.notify_one();

  grid.work(numCores);

  // A blocked thread must not count as working in deadlock detection.
  --activity.working;
  lock.lock();
  helperLeft.wait(lock, [&] { return job->helpers == 0; });
  jobs.erase(job);
  ++activity.working;
}

void Cores::help(const std::stop_token &stop) {
  std::unique_lock lock(mutex);
  auto job = jobs.end();
  while (hasJob.wait(lock, stop, [&] {
    job = std::ranges::find_if(
        jobs, [](const Job &one) { return one.grid->hasBlocksLeft(); });
    return job != jobs.end();
  })) {
    ++job->helpers;
    lock.unlock();
    {
      ScopedIncrement working(activity.working);
      job->grid->work(numCores);
    }
    lock.lock();
    if (--job->helpers == 0)
      helperLeft.notify_all();
  }
}
