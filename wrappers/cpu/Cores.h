// A pool of worker threads that run a grid's blocks with the launching thread.

#ifndef GPURUNNER_CPU_CORES_H
#define GPURUNNER_CPU_CORES_H

#include "cpu/Grid.h"

#include <condition_variable>
#include <list>
#include <thread>

namespace gpurunner::cpu {

class Cores {
public:
  /// The number of cores in this process's affinity mask.
  static unsigned count();

  explicit Cores(Activity &activity) : activity(activity) {}

  /// Returns when the grid has run. The caller works on it too, so a grid makes
  /// progress whatever other grids are doing.
  void run(Grid &grid);

private:
  struct Job {
    Grid *grid;
    unsigned helpers = 0;
  };

  void help(const std::stop_token &stop);

  Activity &activity;
  const unsigned numCores = count();
  std::mutex mutex;
  std::condition_variable_any hasJob;
  std::condition_variable helperLeft;
  std::list<Job> jobs;
  std::vector<std::jthread> helpers;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_CORES_H
