// The checks for each kind of access. Memory outside every region is not
// checked: it is thread-private, or belongs to the runtime.

#include "sanitizer/Checker.h"
#include "sanitizer/ClusterTracker.h"

using namespace gpurunner;
using namespace gpurunner::sanitizer;

Thread Checker::start(ThreadGroup threadGroup,
                      std::optional<ThreadGroupId> cluster) {
  ThreadGroupId id = history.addThreadGroup(std::move(threadGroup), cluster);
  return {.threadGroup = id, .epoch = history.beginEpoch(id)};
}

/// Performs every check except the one for uninitialized bytes.
Status Checker::checkAndRecord(const Accessor &accessor, Region &region,
                               Range range, Access access, const char *value) {
  if (region.isFreed)
    return report(region, range.begin, access).useAfterDealloc();
  if (accessor.isHost && region.storage == Storage::DeviceOnly)
    return report(region, range.begin, access).deviceOnly();
  if (range.end > region.range.end)
    return !history.isAsync(access) && (region.storage == Storage::Foreign ||
                                        region.storage == Storage::Stack)
               ? Status()
               : report(region, range.begin, access).overrun(range.size());
  if (!accessor.hasConcurrency)
    return {};
  bool isInWorkgroup = region.storage == Storage::Workgroup;
  if (isInWorkgroup && accessor.cluster)
    GPURUNNER_TRY(
        accessor.cluster->noteUse(accessor.thread, access, range.begin));
  std::optional<Shadow::Race> race = region.shadow.check(
      {accessor.thread, access, size_t(range.begin - region.range.begin),
       range.size(), range.begin, value, accessor.subgroupSize,
       /*shouldRecord=*/true, isInWorkgroup},
      history, releases);
  if (!race)
    return {};
  Report found = report(region, region.range.begin + race->offset, access);
  return race->lacksProxyFence ? found.missingProxyFence(race->other)
                               : found.race(race->other);
}

Status Checker::checkWritten(const Accessor &accessor, Region &region,
                             Range range, Access access) {
  if (!region.shadow.hasUnwritten() ||
      (accessor.deferredFinding && *accessor.deferredFinding))
    return {};
  std::optional<size_t> offset = region.shadow.findUnwritten(
      range.begin - region.range.begin, range.size());
  if (!offset)
    return {};
  Failure failure =
      report(region, region.range.begin + *offset, access).unwritten();
  if (!accessor.deferredFinding)
    return failure;
  *accessor.deferredFinding = std::move(failure);
  return {};
}

Status Checker::access(const Accessor &accessor, Range range, AccessKind kind,
                       const char *value, SiteId site) {
  using enum AccessKind;
  if (Region *region =
          range.empty() ? nullptr : regions.find(range.begin, site)) {
    Access access = accessor.thread.makeAccess(kind, site);
    GPURUNNER_TRY(checkAndRecord(accessor, *region, range, access, value));
    if (kind != Write && kind != AtomicWrite)
      GPURUNNER_TRY(checkWritten(accessor, *region, range, access));
    if (kind != Read && kind != AtomicRead)
      region->shadow.markWritten(range.begin - region->range.begin,
                                 range.size());
  }
  if (kind == AtomicWrite || kind == AtomicUpdate) {
    // Unlike a GPU's, the host's atomics need no fence.
    if (accessor.isHost && accessor.hasConcurrency)
      releases.fence(accessor.thread, /*isForBlockOnly=*/false);
    releases.release(accessor.thread, range.begin);
  }
  return {};
}

Status Checker::copyOut(const Accessor &accessor, Range from, SiteId site) {
  Region *source = from.empty() ? nullptr : regions.find(from.begin);
  if (!source)
    return {};
  Access read = accessor.thread.makeAccess(AccessKind::Read, site);
  GPURUNNER_TRY(checkAndRecord(accessor, *source, from, read, nullptr));
  return source->shadow.isAllUnwritten()
             ? checkWritten(accessor, *source, from, read)
             : Status();
}

Status Checker::copy(const Accessor &accessor, Range to, char *from,
                     SiteId site) {
  if (to.empty())
    return {};
  GPURUNNER_TRY(copyOut(accessor, {from, from + to.size()}, site));
  Region *source = regions.find(from), *target = regions.find(to.begin);
  if (!target)
    return {};
  // Same-value write races are tolerated only between kernel threads.
  GPURUNNER_TRY(
      checkAndRecord(accessor, *target, to,
                     accessor.thread.makeAccess(AccessKind::Write, site),
                     accessor.deferredFinding ? from : nullptr));
  size_t offset = to.begin - target->range.begin;
  if (source)
    target->shadow.copyWritten(offset, source->shadow,
                               from - source->range.begin, to.size());
  else
    target->shadow.markWritten(offset, to.size());
  return {};
}

Status Checker::copy(const Accessor &accessor, const Layout &to,
                     const Layout &from) {
  Status status;
  to.forEachRun(from, [&](int64_t target, int64_t source, int64_t bytes) {
    status = copy(accessor, {to.data + target, to.data + target + bytes},
                  from.data + source, 0);
    return !status.failed();
  });
  return status;
}

Status Checker::use(const Accessor &accessor, const Layout &buffer, Use use,
                    SiteId site) {
  if (use == Use::Unknown) {
    Region *region = buffer.range.empty() ? nullptr : regions.find(buffer.data);
    if (region && region->isFreed)
      return report(*region, buffer.data,
                    accessor.thread.makeAccess(AccessKind::Read, site))
          .useAfterDealloc();
    if (region)
      region->shadow.markWritten(0, region->range.size());
    return {};
  }
  Status status;
  buffer.forEachRun(buffer, [&](int64_t offset, int64_t, int64_t bytes) {
    status = access(
        accessor, {buffer.data + offset, buffer.data + offset + bytes},
        use == Use::Read ? AccessKind::Read : AccessKind::Write, nullptr, site);
    return !status.failed();
  });
  return status;
}

Status Checker::dealloc(const Accessor &accessor, Region &region,
                        std::shared_ptr<void> memory, SiteId site) {
  Access access = accessor.thread.makeAccess(AccessKind::Write, site);
  std::optional<Shadow::Race> race;
  if (accessor.hasConcurrency)
    race = region.shadow.check({accessor.thread, access, 0, region.range.size(),
                                nullptr, nullptr, accessor.subgroupSize,
                                /*shouldRecord=*/false},
                               history, releases);
  if (!race) {
    regions.quarantine(region, std::move(memory));
    return {};
  }
  region.memory = std::move(memory);
  return report(region, region.range.begin + race->offset, access)
      .raceWithDealloc(race->other);
}
