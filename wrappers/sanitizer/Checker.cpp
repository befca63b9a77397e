// An access to memory that no region holds is not checked: that is a thread's
// own, or the runtime's.

#include "sanitizer/Checker.h"

using namespace gpurunner;
using namespace gpurunner::sanitizer;

Thread Checker::start(Actor actor) {
  ActorId id = history.addActor(std::move(actor));
  return {.actor = id, .epoch = history.beginEpoch(id)};
}

/// All the checks but for whether the bytes were ever written.
Status Checker::touch(const Agent &agent, Region &region, Range range,
                      Access access, const char *value) {
  if (region.isFreed)
    return report(region, range.begin, access).useAfterDealloc();
  if (agent.isHost && region.storage == Storage::DeviceOnly)
    return report(region, range.begin, access).deviceOnly();
  if (range.end > region.range.end)
    return region.storage == Storage::Foreign ||
                   region.storage == Storage::Stack
               ? Status()
               : report(region, range.begin, access).overrun(range.size());
  if (!agent.hasConcurrency)
    return {};
  std::optional<Shadow::Race> race = region.shadow.check(
      {agent.thread, access, size_t(range.begin - region.range.begin),
       range.size(), range.begin, value, agent.subgroupSize,
       /*shouldRecord=*/true},
      history, releases);
  if (race)
    return report(region, region.range.begin + race->offset, access)
        .race(race->other);
  return {};
}

Status Checker::checkWritten(const Agent &agent, Region &region, Range range,
                             Access access) {
  if (!region.shadow.hasUnwritten() ||
      (agent.deferredFinding && *agent.deferredFinding))
    return {};
  std::optional<size_t> offset = region.shadow.findUnwritten(
      range.begin - region.range.begin, range.size());
  if (!offset)
    return {};
  Failure failure =
      report(region, region.range.begin + *offset, access).unwritten();
  if (!agent.deferredFinding)
    return failure;
  *agent.deferredFinding = std::move(failure);
  return {};
}

Status Checker::access(const Agent &agent, Range range, AccessKind kind,
                       const char *value, SiteId site) {
  using enum AccessKind;
  if (Region *region =
          range.empty() ? nullptr : regions.find(range.begin, site)) {
    Access access = agent.thread.makeAccess(kind, site);
    GPURUNNER_TRY(touch(agent, *region, range, access, value));
    if (kind != Write && kind != AtomicWrite)
      GPURUNNER_TRY(checkWritten(agent, *region, range, access));
    if (kind != Read && kind != AtomicRead)
      region->shadow.markWritten(range.begin - region->range.begin,
                                 range.size());
  }
  if (kind == AtomicWrite || kind == AtomicUpdate) {
    // Unlike a GPU's, the host's atomics need no fence.
    if (agent.isHost && agent.hasConcurrency)
      releases.fence(agent.thread, /*isForBlockOnly=*/false);
    releases.release(agent.thread, range.begin);
  }
  return {};
}

Status Checker::copyOut(const Agent &agent, Range from, SiteId site) {
  Region *source = from.empty() ? nullptr : regions.find(from.begin);
  if (!source)
    return {};
  Access read = agent.thread.makeAccess(AccessKind::Read, site);
  GPURUNNER_TRY(touch(agent, *source, from, read, nullptr));
  return source->shadow.isAllUnwritten()
             ? checkWritten(agent, *source, from, read)
             : Status();
}

Status Checker::copy(const Agent &agent, Range to, char *from, SiteId site) {
  if (to.empty())
    return {};
  GPURUNNER_TRY(copyOut(agent, {from, from + to.size()}, site));
  Region *source = regions.find(from), *target = regions.find(to.begin);
  if (!target)
    return {};
  // Only threads may write one value together.
  GPURUNNER_TRY(touch(agent, *target, to,
                      agent.thread.makeAccess(AccessKind::Write, site),
                      agent.deferredFinding ? from : nullptr));
  size_t offset = to.begin - target->range.begin;
  if (source)
    target->shadow.copyWritten(offset, source->shadow,
                               from - source->range.begin, to.size());
  else
    target->shadow.markWritten(offset, to.size());
  return {};
}

Status Checker::copy(const Agent &agent, const Layout &to, const Layout &from) {
  Status status;
  to.forEachRun(from, [&](int64_t target, int64_t source, int64_t bytes) {
    status = copy(agent, {to.data + target, to.data + target + bytes},
                  from.data + source, 0);
    return !status.failed();
  });
  return status;
}

Status Checker::use(const Agent &agent, const Layout &buffer, Use use,
                    SiteId site) {
  if (use == Use::Unknown) {
    Region *region = buffer.range.empty() ? nullptr : regions.find(buffer.data);
    if (region && region->isFreed)
      return report(*region, buffer.data,
                    agent.thread.makeAccess(AccessKind::Read, site))
          .useAfterDealloc();
    if (region)
      region->shadow.markWritten(0, region->range.size());
    return {};
  }
  Status status;
  buffer.forEachRun(buffer, [&](int64_t offset, int64_t, int64_t bytes) {
    status = access(agent, {buffer.data + offset, buffer.data + offset + bytes},
                    use == Use::Read ? AccessKind::Read : AccessKind::Write,
                    nullptr, site);
    return !status.failed();
  });
  return status;
}

Status Checker::dealloc(const Agent &agent, Region &region,
                        std::shared_ptr<void> memory, SiteId site) {
  Access access = agent.thread.makeAccess(AccessKind::Write, site);
  std::optional<Shadow::Race> race;
  if (agent.hasConcurrency)
    race = region.shadow.check({agent.thread, access, 0, region.range.size(),
                                nullptr, nullptr, agent.subgroupSize,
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
