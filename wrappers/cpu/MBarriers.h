// The mbarriers of a cluster, by their address in workgroup memory.

#ifndef GPURUNNER_CPU_MBARRIERS_H
#define GPURUNNER_CPU_MBARRIERS_H

#include "cpu/MBarrier.h"

namespace gpurunner::cpu {

/// Their state is kept here, and not in their eight bytes.
class MBarriers {
public:
  /// `address` is in the caller's block.
  Status init(const Caller &caller, char *address, uint32_t count);
  Status invalidate(const Caller &caller, char *address);
  /// Fails unless `address` is that of an initialized mbarrier.
  Result<MBarrier *> find(const Caller &caller, char *address);

  /// Performs the copies that threads are waiting for, or else all the others.
  /// Returns whether there were any.
  Result<bool> deliver();
  bool isPolled() const;
  void endPolls();
  /// Blames a deadlock on an mbarrier, if threads wait on one.
  std::optional<Failure> explainHang() const;

private:
  std::map<char *, MBarrier> barriers;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_MBARRIERS_H
