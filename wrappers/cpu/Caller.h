// A thread that executes an emulated instruction.

#ifndef GPURUNNER_CPU_CALLER_H
#define GPURUNNER_CPU_CALLER_H

#include "cpu/BlockRun.h"

namespace gpurunner::cpu {

inline constexpr uint32_t warpSize = 32;

struct Caller {
  /// "kind: thread [0,0,0] of block [0,0,0] in kernel 'k' deed", at the op.
  Failure blame(const char *kind, const std::string &deed) const {
    return {ExitStatus::Failed,
            concat(kind, ": ", block->describeThread(thread), " ", deed),
            resolve(site)};
  }
  Site resolve(SiteId id) const { return block->launch->image.site(id); }

  /// Null without the sanitizer.
  sanitizer::ClusterTracker *getTracker() const {
    return block->tracker ? &block->tracker->cluster : nullptr;
  }
  /// The sanitizer's view of the thread.
  sanitizer::Thread &getClock() const {
    return block->tracker->threads[thread];
  }

  /// Fails unless `address`, which is that of `what`, is aligned.
  Status checkAlignment(const void *address, size_t alignment,
                        const char *what) const {
    size_t excess = reinterpret_cast<uintptr_t>(address) % alignment;
    if (!excess)
      return {};
    return blame("misaligned access",
                 concat("uses ", what, " that is ", excess,
                        " bytes past a multiple of ", alignment,
                        ", to which it must be aligned"));
  }
  /// Fails unless `range`, which is `what`, lies in the memory of `owner`.
  Status checkInWorkgroup(const BlockRun &owner, Range range,
                          const char *what) const {
    Range all = owner.getWorkgroup();
    if (all.contains(range))
      return {};
    return blame("out of bounds",
                 concat("uses ", what, " outside the ", all.size(),
                        " bytes of its workgroup memory"));
  }

  BlockRun *block;
  uint32_t thread;
  SiteId site;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_CALLER_H
