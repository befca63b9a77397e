// Holds each access against all that the sanitizer knows.

#ifndef GPURUNNER_SANITIZER_CHECKER_H
#define GPURUNNER_SANITIZER_CHECKER_H

#include "sanitizer/Reports.h"

namespace gpurunner::sanitizer {

/// The memory and the past of a run. Its calls come one at a time.
class Checker {
public:
  explicit Checker(const CompiledProgram &program) : program(program) {}

  /// A thread that is running.
  struct Agent {
    Thread &thread;
    bool isHost = false;
    /// Whether anything may race with it. If not, its accesses need no record.
    bool hasConcurrency = true;
    uint32_t subgroupSize = 1;
    /// If set, the first uninitialized read goes there and is no failure yet.
    /// Its cause is often a race, which only a later write can show.
    std::optional<Failure> *deferredFinding = nullptr;
  };

  /// The first thread of a new actor.
  Thread start(Actor actor);

  // These are as in SanitizerAbi.h.
  Status access(const Agent &agent, Range range, AccessKind kind,
                const char *value, SiteId site);
  /// What nothing wrote may be copied along with what something did.
  Status copy(const Agent &agent, Range to, char *from, SiteId site);
  Status copy(const Agent &agent, const Layout &to, const Layout &from);
  /// The half of a copy that reads.
  Status copyOut(const Agent &agent, Range from, SiteId site);
  Status use(const Agent &agent, const Layout &buffer, Use use, SiteId site);
  /// Frees `region`, which has its `deallocSite`.
  Status dealloc(const Agent &agent, Region &region,
                 std::shared_ptr<void> memory, SiteId site);

  const CompiledProgram &program;
  History history;
  Releases releases{history};
  Regions regions;

private:
  Status touch(const Agent &agent, Region &region, Range range, Access access,
               const char *value);
  Status checkWritten(const Agent &agent, Region &region, Range range,
                      Access access);
  Report report(const Region &region, const char *address, Access access) {
    return {program, history, region, address, access};
  }
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_CHECKER_H
