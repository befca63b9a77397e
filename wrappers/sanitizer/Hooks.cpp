// The functions of SanitizerAbi.h, for the host and for kernels alike.

#include "core/CrashGuard.h"
#include "core/Format.h"
#include "core/Run.h"
#include "core/Symbols.h"
#include "sanitizer/BlockWatch.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;
using Agent = const Checker::Agent &;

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
  Run &run = Run::current();
  Sanitizer *sanitizer = run.getSanitizer();
  if (!sanitizer || !sanitizer->seesKernels)
    return;
  std::scoped_lock guard(*sanitizer);
  if (Status status = check(sanitizer->getChecker(), sanitizer->getHost());
      status.failed())
    run.fail(std::move(status.failure()));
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

void sanitizer::gpurunnerSanitizeAccess(char *address, int64_t bytes,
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

void sanitizer::gpurunnerSanitizeCopy(char *to, char *from, int64_t bytes,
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

void sanitizer::gpurunnerSanitizeCopyBuffer(const Buffer *to,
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

void sanitizer::gpurunnerSanitizeAcquire(char *address) {
  forCaller([&](Checker &checker, Agent agent) {
    checker.releases.acquire(agent.thread, address);
    return Status();
  });
}

void sanitizer::gpurunnerSanitizeFence(int32_t isForBlockOnly) {
  forCaller([&](Checker &checker, Agent agent) {
    if (agent.hasCompany)
      checker.releases.fence(agent.thread, isForBlockOnly);
    return Status();
  });
}

void sanitizer::gpurunnerSanitizeExpectPartialOrder() {
  BlockWatch::current()->expectPartialOrder();
}

void sanitizer::gpurunnerSanitizeArrive(const char *op, uint64_t trips) {
  BlockWatch::current()->arrive(op, trips);
}

void sanitizer::gpurunnerSanitizeStartCopy(char *to, int64_t bytes,
                                           SiteId site) {
  BlockWatch::current()->startCopy({to, to + bytes}, site);
}

void sanitizer::gpurunnerSanitizeCommitCopies() {
  BlockWatch::current()->commitCopies();
}

void sanitizer::gpurunnerSanitizeAwaitCopies(int32_t numLeft) {
  BlockWatch::current()->awaitCopies(numLeft);
}

void sanitizer::gpurunnerSanitizeDeclare(const Buffer *buffer, int32_t kind,
                                         SiteId site) {
  auto storage = Storage(kind);
  Sanitizer *sanitizer = Run::current().getSanitizer();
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

void sanitizer::gpurunnerSanitizeView(const Buffer *view) {
  forCaller([&](Checker &checker, Agent) {
    if (Region *region = checker.regions.find(view->data()))
      region->addView(*view);
    return Status();
  });
}

void sanitizer::gpurunnerSanitizeUse(const Buffer *buffer, int32_t use,
                                     SiteId site) {
  forCaller([&](Checker &checker, Agent agent) {
    return checker.use(agent, Layout(*buffer), Use(use), site);
  });
}

void sanitizer::gpurunnerSanitizeEscape(char *address) {
  forCaller([&](Checker &checker, Agent) {
    if (Region *region = checker.regions.find(address))
      region->shadow.markWritten(0, region->range.size());
    return Status();
  });
}

int32_t sanitizer::gpurunnerSanitizeDealloc(const Buffer *buffer, SiteId site) {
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

int64_t sanitizer::gpurunnerSanitizeRoom(char *address) {
  int64_t room = INT64_MAX;
  forCaller([&](Checker &checker, Agent) {
    if (const Region *region = checker.regions.find(address);
        region && region->storage != Storage::Foreign)
      room = region->range.end - address;
    return Status();
  });
  return room;
}

void sanitizer::gpurunnerSanitizeReport(const char *format,
                                        const uint64_t *words, int64_t count) {
  Failure failure(ExitStatus::Failed, "");
  appendFormatted(failure.error.text, format, {words + 1, words + count});
  if (Sanitizer *sanitizer = Run::current().getSanitizer())
    sanitizer->noteAllocation(failure, std::bit_cast<char *>(words[0]));
  Run::current().fail(std::move(failure));
}

void Sanitizer::addSymbols(SymbolTable &table) {
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeAccess);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeCopy);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeCopyBuffer);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeAcquire);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeFence);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeExpectPartialOrder);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeArrive);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeStartCopy);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeCommitCopies);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeAwaitCopies);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeDeclare);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeView);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeUse);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeEscape);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeDealloc);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeRoom);
  GPURUNNER_ADD_SYMBOL(table, gpurunnerSanitizeReport);
}
