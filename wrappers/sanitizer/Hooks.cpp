// The sanitizer's runtime calls, for the host and for kernels alike.

#include "contracts/RuntimeCalls.h"
#include "core/CrashGuard.h"
#include "core/Format.h"
#include "core/Run.h"
#include "sanitizer/BlockWatch.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;
using Agent = const Checker::Agent &;

Sanitizer *Sanitizer::current() {
  return static_cast<Sanitizer *>(Run::current().getMonitor());
}

/// Calls `check(checker, agent)` for the thread that is running. A kernel ends
/// at once if that fails, and the host at its next look at the run.
template <typename Check>
static void forCaller(const Check &check) {
  if (BlockWatch *block = BlockWatch::current()) {
    LaunchWatch &launch = block->launch;
    if (Status status = check(launch.sanitizer.getChecker(), block->getAgent());
        status.failed())
      launch.finding = std::move(status.failure());
    if (launch.finding)
      abandonGuardedCall();
    return;
  }
  Sanitizer *sanitizer = Sanitizer::current();
  if (!sanitizer || !sanitizer->seesKernels)
    return;
  std::scoped_lock guard(*sanitizer);
  if (Status status = check(sanitizer->getChecker(), sanitizer->getHost());
      status.failed())
    Run::current().fail(std::move(status.failure()));
}

static Site resolve(const Checker &checker, SiteId site) {
  BlockWatch *block = BlockWatch::current();
  return block ? block->launch.work->image->site(site)
               : checker.program.site(site);
}

/// A kernel's stack may lie where a buffer on the host's stack once did.
static bool isPrivate(const BlockWatch &block, const char *address) {
  return address > __builtin_frame_address(0) &&
         address < block.launch.stackTop;
}

void gpurunner::gpurunnerSanitizeAccess(char *address, int64_t bytes,
                                        int32_t kind, const char *value,
                                        SiteId site) {
  if (BlockWatch *block = BlockWatch::current())
    if (isPrivate(*block, address) ||
        (AccessKind(kind) == AccessKind::Read &&
         block->isRoutineRead(address, bytes, site)))
      return;
  forCaller([&](Checker &checker, Agent agent) {
    return checker.access(agent, {address, address + bytes}, AccessKind(kind),
                          value, site);
  });
}

void gpurunner::gpurunnerSanitizeCopy(char *to, char *from, int64_t bytes,
                                      SiteId site) {
  BlockWatch *block = BlockWatch::current();
  if (block && isPrivate(*block, from))
    return gpurunnerSanitizeAccess(to, bytes, int(AccessKind::Write), from,
                                   site);
  forCaller([&](Checker &checker, Agent agent) {
    return block && isPrivate(*block, to)
               ? checker.copyOut(agent, {from, from + bytes}, site)
               : checker.copy(agent, {to, to + bytes}, from, site);
  });
}

void gpurunner::gpurunnerSanitizeCopyBuffer(const Buffer *to,
                                            const Buffer *from, SiteId site) {
  auto copyRun = [&](int64_t target, int64_t source, int64_t bytes) {
    gpurunnerSanitizeCopy(to->data() + target, from->data() + source, bytes,
                          site);
    if (!BlockWatch::current() && Run::current().hasFailed())
      return false;
    std::memmove(to->data() + target, from->data() + source, bytes);
    return true;
  };
  Layout(*to).forEachRun(Layout(*from), copyRun);
}

void gpurunner::gpurunnerSanitizeAcquire(char *address) {
  forCaller([&](Checker &checker, Agent agent) {
    checker.releases.acquire(agent.thread, address);
    return Status();
  });
}

void gpurunner::gpurunnerSanitizeFence(int32_t isForBlockOnly) {
  forCaller([&](Checker &checker, Agent agent) {
    if (agent.hasConcurrency)
      checker.releases.fence(agent.thread, isForBlockOnly);
    return Status();
  });
}

void gpurunner::gpurunnerSanitizeExpectPartialOrder() {
  BlockWatch::current()->expectPartialOrder();
}

void gpurunner::gpurunnerSanitizeArrive(const char *op, uint64_t trips) {
  BlockWatch::current()->arrive(op, trips);
}

void gpurunner::gpurunnerSanitizeStartCopy(char *to, int64_t bytes,
                                           SiteId site) {
  BlockWatch::current()->startCopy({to, to + bytes}, site);
}

void gpurunner::gpurunnerSanitizeCommitCopies() {
  BlockWatch::current()->commitCopies();
}

void gpurunner::gpurunnerSanitizeAwaitCopies(int32_t numLeft) {
  BlockWatch::current()->awaitCopies(numLeft);
}

void gpurunner::gpurunnerSanitizeDeclare(const Buffer *buffer, int32_t kind,
                                         SiteId site) {
  auto storage = Storage(kind);
  Sanitizer *sanitizer = Sanitizer::current();
  if (!sanitizer || (storage != Storage::Heap && Range::of(*buffer).empty()))
    return;
  std::unique_lock guard(*sanitizer, std::defer_lock);
  if (!BlockWatch::current())
    guard.lock();
  // These are declared each time that their address is taken.
  Checker &checker = sanitizer->getChecker();
  const Region *old = checker.regions.find(buffer->data(), site);
  if (!old || old->storage != storage ||
      (storage != Storage::Global && storage != Storage::Workgroup))
    checker.regions.add({*buffer, storage, resolve(checker, site)});
}

void gpurunner::gpurunnerSanitizeView(const Buffer *view) {
  forCaller([&](Checker &checker, Agent) {
    if (Region *region = checker.regions.find(view->data()))
      region->addView(*view);
    return Status();
  });
}

void gpurunner::gpurunnerSanitizeUse(const Buffer *buffer, int32_t use,
                                     SiteId site) {
  forCaller([&](Checker &checker, Agent agent) {
    return checker.use(agent, Layout(*buffer), Use(use), site);
  });
}

void gpurunner::gpurunnerSanitizeEscape(char *address) {
  forCaller([&](Checker &checker, Agent) {
    if (Region *region = checker.regions.find(address))
      region->shadow.markWritten(0, region->range.size());
    return Status();
  });
}

int32_t gpurunner::gpurunnerSanitizeDealloc(const Buffer *buffer, SiteId site) {
  bool isTakenOver = false;
  forCaller([&](Checker &checker, Agent agent) -> Status {
    Region *region = checker.regions.find(buffer->header->aligned);
    if (!region)
      return {};
    if (region->storage == Storage::Foreign) {
      checker.regions.erase(region->range);
      return {};
    }
    if (region->storage != Storage::Heap)
      return reportWrongDealloc(*region, resolve(checker, site));
    if (region->deallocSite)
      return reportDoubleDealloc(*region, resolve(checker, site));

    isTakenOver = true;
    region->deallocSite = resolve(checker, site);
    void *block = buffer->header->allocated;
    if (HostHeap *heap = Run::current().getHeap())
      heap->remove(block);
    return checker.dealloc(agent, *region, {block, std::free}, site);
  });
  return isTakenOver;
}

int64_t gpurunner::gpurunnerSanitizeRoom(char *address) {
  int64_t room = INT64_MAX;
  forCaller([&](Checker &checker, Agent) {
    if (const Region *region = checker.regions.find(address);
        region && region->storage != Storage::Foreign)
      room = region->range.end - address;
    return Status();
  });
  return room;
}

void gpurunner::gpurunnerSanitizeReport(const char *format,
                                        const uint64_t *words, int64_t count) {
  Failure failure(ExitStatus::Failed, "");
  appendFormatted(failure.error.text, format, {words + 1, words + count});
  if (Sanitizer *sanitizer = Sanitizer::current())
    noteAllocation(failure,
                   sanitizer->findAllocation(std::bit_cast<char *>(words[0])));
  Run::current().fail(std::move(failure));
}
