// Streams on the CPU: a thread for each, so that they really run at once.

#ifndef GPURUNNER_CPU_CPUQUEUE_H
#define GPURUNNER_CPU_CPUQUEUE_H

#include "cpu/Cores.h"

#include <set>

namespace gpurunner::cpu {

struct Machine {
  /// Delivers the pending messages of these launches to the console.
  void post(const std::set<uint64_t> &launches);
  void postAll();
  /// Fails the device, and waits for the tasks that are under way.
  void cancel();

  Activity activity;
  Cores cores{activity};

  /// Guards the rest, and the state of every queue.
  std::mutex mutex;
  /// Notified when a task finishes or the device fails.
  std::condition_variable advanced;
  /// As on a GPU, a device that has failed does nothing more.
  std::optional<Failure> failure;
  /// Finished launches with messages, numbered in the order of their issue.
  std::map<uint64_t, std::shared_ptr<Grid>> unposted;
  uint64_t numLaunches = 0;
  unsigned numRunningTasks = 0;
};

class GridQueue : public Queue {
public:
  virtual Status launchGrid(const CpuKernel &kernel, const Launch &launch,
                            Trace trace) = 0;
};

std::unique_ptr<Queue> createQueue(Machine &machine, QueueKind kind);

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_CPUQUEUE_H
