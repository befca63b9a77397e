// Checks each memory access for data races, uninitialized reads, use after free
// and overruns, using the shadow memory of its buffer.

#ifndef GPURUNNER_SANITIZER_CHECKER_H
#define GPURUNNER_SANITIZER_CHECKER_H

#include "sanitizer/Reports.h"

namespace gpurunner::sanitizer {

class ClusterTracker;

/// The shadow memory and happens-before state of a run. Not thread-safe.
class Checker {
public:
  explicit Checker(const CompiledProgram &program) : program(program) {}

  /// The thread that makes an access, and how to check it.
  struct Accessor {
    Thread &thread;
    bool isHost = false;
    /// Whether anything may race with it. If not, its accesses need no record.
    bool hasConcurrency = true;
    uint32_t subgroupSize = 1;
    /// If set, receives the first uninitialized read instead of failing. The
    /// cause is often a race, which is detected only at the later write.
    std::optional<Failure> *deferredFinding = nullptr;
    /// If set, is told of the accesses to workgroup memory.
    ClusterTracker *cluster = nullptr;
  };

  /// Registers a thread group, and returns its thread 0.
  Thread start(ThreadGroup threadGroup,
               std::optional<ThreadGroupId> cluster = {});

  // These implement the Sanitize* calls of RuntimeCalls.def.
  Status access(const Accessor &accessor, Range range, AccessKind kind,
                const char *value, SiteId site);
  /// Propagates uninitialized bytes as MemorySanitizer does, and reports them
  /// only if the whole source buffer is uninitialized.
  Status copy(const Accessor &accessor, Range to, char *from, SiteId site);
  Status copy(const Accessor &accessor, const Layout &to, const Layout &from);
  /// The half of a copy that reads.
  Status copyOut(const Accessor &accessor, Range from, SiteId site);
  Status use(const Accessor &accessor, const Layout &buffer, Use use,
             SiteId site);
  /// Frees `region`, whose `deallocSite` must be set.
  Status dealloc(const Accessor &accessor, Region &region,
                 std::shared_ptr<void> memory, SiteId site);

  Report report(const Region &region, const char *address, Access access) {
    return {program, history, region, address, access};
  }

  const CompiledProgram &program;
  History history;
  Releases releases{history};
  Regions regions;

private:
  Status checkAndRecord(const Accessor &accessor, Region &region, Range range,
                        Access access, const char *value);
  Status checkWritten(const Accessor &accessor, Region &region, Range range,
                      Access access);
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_CHECKER_H
