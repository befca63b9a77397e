// One mbarrier object, as the PTX ISA defines it, with the copies that signal
// it.

#ifndef GPURUNNER_CPU_MBARRIER_H
#define GPURUNNER_CPU_MBARRIER_H

#include "cpu/BulkCopy.h"
#include "cpu/PhaseChecker.h"

namespace gpurunner::cpu {

/// A phase completes when no arrival is pending and no byte is outstanding.
class MBarrier {
public:
  MBarrier(const Caller &initializer, uint32_t count);

  /// See gpurunnerEmulateMBarrierArrive().
  Result<uint64_t> arrive(const Caller &caller, uint32_t count, int32_t bytes,
                          uint32_t flags);
  void wait(const Caller &caller, bool parity, bool polls);
  Status issue(const Caller &caller, BulkCopy copy);

  bool hasCopies() const { return !copies.empty(); }
  bool hasWaiters() const { return !waiters.empty(); }
  /// Performs the copies in flight.
  Status deliver();

  bool isPolled() const;
  /// Lets the waits that may give up do so.
  void endPolls();

  /// Why the waiters are stuck. A lower rank is more likely the root cause.
  struct Hang {
    int rank;
    Failure failure;
  };
  Hang explainHang() const;

private:
  struct Waiter {
    Caller caller;
    bool polls;
  };

  Status completeIfDue();
  Failure blameBytes() const;

  SiteId initSite;
  uint64_t phase = 0;
  uint32_t expected, pending;
  /// The two sides of this phase's transaction count.
  int64_t bytesExpected = 0, bytesArrived = 0;
  /// Who last expected bytes in this phase, or else arrived in it.
  Caller announcer;
  SiteId copySite = 0;

  std::vector<BulkCopy> copies;
  std::vector<Waiter> waiters;
  /// The threads that have polled in vain in this phase, by block and id.
  std::set<std::pair<uint32_t, uint32_t>> pollers;
  std::optional<PhaseChecker> checker;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_MBARRIER_H
