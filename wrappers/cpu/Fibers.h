// Runs the threads of a block on stacks of their own; see FiberAbi.h.

#ifndef GPURUNNER_CPU_FIBERS_H
#define GPURUNNER_CPU_FIBERS_H

#include "contracts/CpuAbi.h"

#include <span>

namespace gpurunner::cpu {

class Fibers {
public:
  /// Ends the run if there is no room for the stacks.
  explicit Fibers(size_t numThreads);
  Fibers(const Fibers &) = delete;
  ~Fibers();

  size_t size() const;
  /// The address above the stack of `thread`.
  char *getTop(const Thread &thread) const;
  /// Runs `thread` until it suspends or ends. It starts with `body`.
  void resume(Thread &thread, void (*body)(Thread *)) const;

private:
  std::span<char> stacks;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_FIBERS_H
