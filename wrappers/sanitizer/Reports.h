// Builds the sanitizer's error messages.

#ifndef GPURUNNER_SANITIZER_REPORTS_H
#define GPURUNNER_SANITIZER_REPORTS_H

#include "contracts/Status.h"
#include "sanitizer/Regions.h"

namespace gpurunner::sanitizer {

/// Describes an invalid `access` to `address` in `region`.
struct Report {
  Failure race(Access other) const;
  /// `access` is the dealloc, which is modelled as a write.
  Failure raceWithDealloc(Access other) const;
  /// `access` is async, and `write` is a thread's.
  Failure missingProxyFence(Access write) const;
  /// The block that owns the region may not be running. `lapse` says why.
  Failure absentOwner(int64_t owner, const char *lapse) const;
  Failure unwritten() const;
  Failure useAfterDealloc() const;
  Failure deviceOnly() const;
  /// The access starts in the region, and ends past it.
  Failure overrun(int64_t bytes) const;

  const CompiledProgram &program;
  const History &history;
  const Region &region;
  const char *address;
  Access access;
};

Failure reportDoubleDealloc(const Region &region, Site site);
/// For a `memref.dealloc` of memory that is not from `memref.alloc`.
Failure reportWrongDealloc(const Region &region, Site site);

/// "[1,2,0]", for the thread or the block with this linear id.
std::string formatId(int64_t linear, const Dim3 &size);

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_REPORTS_H
