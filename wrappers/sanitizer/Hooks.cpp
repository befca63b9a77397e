// The sanitizer's runtime calls, for the host and for kernels alike.

#include "contracts/RuntimeCalls.h"
#include "core/CrashGuard.h"
#include "core/Format.h"
#include "core/Run.h"
#include "sanitizer/BlockTracker.h"
#include "sanitizer/Overlap.h"

#include <algorithm>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;
using Accessor = const Checker::Accessor &;

Sanitizer *Sanitizer::current() {
  return static_cast<Sanitizer *>(Run::current().getMonitor());
}

/// Calls `check` for the running thread. On failure a kernel is aborted at
/// once, and host code stops at its next gpurunnerFailed(). Most checks are
/// sound only if the accesses of kernels are seen too.
template <typename Check>
static void forCaller(const Check &check, bool needsKernels = true) {
  if (BlockTracker *block = BlockTracker::current()) {
    LaunchTracker &launch = block->launch;
    bool hasDeferred = launch.deferredFinding.has_value();
    if (Status status =
            check(launch.sanitizer.getChecker(), block->getAccessor());
        status.failed())
      launch.finding = std::move(status.failure());
    if (launch.finding)
      abandonGuardedCall();
    if (!hasDeferred && launch.deferredFinding)
      launch.noteCallers(*launch.deferredFinding, captureBacktrace());
    return;
  }
  Sanitizer *sanitizer = Sanitizer::current();
  if (!sanitizer || (needsKernels && !sanitizer->seesKernels))
    return;
  std::scoped_lock guard(*sanitizer);
  if (Status status = check(sanitizer->getChecker(), sanitizer->getHost());
      status.failed())
    Run::current().fail(std::move(status.failure()));
}

static Site resolve(const Checker &checker, SiteId site) {
  BlockTracker *block = BlockTracker::current();
  return block ? block->launch.command->image->site(site)
               : checker.program.site(site);
}

/// A kernel's stack may lie where a buffer on the host's stack once did.
static bool isOnStack(const BlockTracker &block, const char *address) {
  return address > __builtin_frame_address(0) &&
         address < block.launch.stackTop;
}

static PrivateBuffer *findPrivate(char *address) {
  BlockTracker *block = BlockTracker::current();
  return block ? block->getPrivateMemory().find(address) : nullptr;
}

static Region *findRegion(Checker &checker, char *address) {
  Region *own = findPrivate(address);
  return own ? own : checker.regions.find(address);
}

void gpurunner::gpurunnerSanitizeAccess(char *address, int64_t bytes,
                                        int32_t kind, const char *value,
                                        SiteId site) {
  if (PrivateBuffer *own = findPrivate(address))
    return forCaller([&](Checker &checker, Accessor accessor) {
      return own->access(checker, accessor, {address, address + bytes},
                         AccessKind(kind), site);
    });
  if (BlockTracker *block = BlockTracker::current())
    if (isOnStack(*block, address) ||
        (AccessKind(kind) == AccessKind::Read &&
         block->isRedundantRead(address, bytes, site)))
      return;
  forCaller([&](Checker &checker, Accessor accessor) {
    return checker.access(accessor, {address, address + bytes},
                          AccessKind(kind), value, site);
  });
}

void gpurunner::gpurunnerSanitizeCopy(char *to, char *from, int64_t bytes,
                                      SiteId site) {
  BlockTracker *block = BlockTracker::current();
  auto isPrivate = [&](char *address) {
    return block && (isOnStack(*block, address) || findPrivate(address));
  };
  Range read{from, from + bytes}, written{to, to + bytes};
  forCaller([&](Checker &checker, Accessor accessor) -> Status {
    bool readsPrivate = isPrivate(from), writesPrivate = isPrivate(to);
    if (!bytes || (!readsPrivate && !writesPrivate))
      return checker.copy(accessor, written, from, site);
    if (PrivateBuffer *source = findPrivate(from))
      GPURUNNER_TRY(source->copyOut(checker, accessor, read, site));
    if (!readsPrivate)
      GPURUNNER_TRY(checker.copyOut(accessor, read, site));
    if (!writesPrivate)
      GPURUNNER_TRY(
          checker.access(accessor, written, AccessKind::Write, from, site));
    Region *other = readsPrivate && writesPrivate
                        ? nullptr
                        : checker.regions.find(readsPrivate ? to : from);
    block->getPrivateMemory().copyStates(written, from, other);
    return {};
  });
}

void gpurunner::gpurunnerSanitizeCopyBuffer(const Buffer *to,
                                            const Buffer *from, SiteId site) {
  auto copyRun = [&](int64_t target, int64_t source, int64_t bytes) {
    gpurunnerSanitizeCopy(to->data() + target, from->data() + source, bytes,
                          site);
    if (!BlockTracker::current() && Run::current().hasFailed())
      return false;
    std::memmove(to->data() + target, from->data() + source, bytes);
    return true;
  };
  Layout(*to).forEachRun(Layout(*from), copyRun);
}

void gpurunner::gpurunnerSanitizeAcquire(char *address) {
  forCaller([&](Checker &checker, Accessor accessor) {
    checker.releases.acquire(accessor.thread, address);
    return Status();
  });
}

void gpurunner::gpurunnerSanitizeFence(int32_t isForBlockOnly) {
  forCaller([&](Checker &checker, Accessor accessor) {
    if (accessor.hasConcurrency)
      checker.releases.fence(accessor.thread, isForBlockOnly);
    return Status();
  });
}

void gpurunner::gpurunnerSanitizeExpectPartialOrder() {
  BlockTracker::current()->expectPartialOrder();
}

void gpurunner::gpurunnerSanitizeArrive(const char *op,
                                        uint64_t iterationHash) {
  BlockTracker::current()->arrive(
      op, iterationHash, static_cast<char *>(__builtin_return_address(0)) - 1);
}

void gpurunner::gpurunnerSanitizeStartCopy(char *to, int64_t bytes,
                                           SiteId site) {
  BlockTracker::current()->startCopy({to, to + bytes}, site);
}

void gpurunner::gpurunnerSanitizeCommitCopies() {
  BlockTracker::current()->commitCopies();
}

void gpurunner::gpurunnerSanitizeAwaitCopies(int32_t numLeft) {
  BlockTracker::current()->awaitCopies(numLeft);
}

void gpurunner::gpurunnerSanitizeDeclare(const Buffer *buffer, int32_t kind,
                                         SiteId site) {
  auto storage = Storage(kind);
  Sanitizer *sanitizer = Sanitizer::current();
  if (!sanitizer || (storage != Storage::Heap && Range::of(*buffer).empty()))
    return;
  std::unique_lock guard(*sanitizer, std::defer_lock);
  if (!BlockTracker::current())
    guard.lock();
  Checker &checker = sanitizer->getChecker();
  if (storage == Storage::Private)
    return BlockTracker::current()->getPrivateMemory().declare(
        *buffer, resolve(checker, site));
  // These are declared each time that their address is taken.
  const Region *old = checker.regions.find(buffer->data(), site);
  if (!old || old->storage != storage ||
      (storage != Storage::Global && storage != Storage::Workgroup))
    checker.regions.add({*buffer, storage, resolve(checker, site)});
}

void gpurunner::gpurunnerSanitizeView(const Buffer *view) {
  forCaller([&](Checker &checker, Accessor) {
    if (Region *region = findRegion(checker, view->data()))
      region->addView(*view);
    return Status();
  });
}

/// In the form of the findings that compiled code reports itself.
static Failure reportOverlap(Checker &checker, const Thread &thread,
                             const Overlap &overlap, SiteId site) {
  Failure failure(ExitStatus::Failed,
                  concat("overlapping copy: index [",
                         joinNumbers(overlap.targetIndex, ", "),
                         "] of the target shares memory with index [",
                         joinNumbers(overlap.sourceIndex, ", "),
                         "] of the source, "),
                  resolve(checker, site));
  const ThreadGroup &group = checker.history.getThreadGroup(thread.threadGroup);
  const Command &command = *group.command;
  failure.error.text +=
      command.kind == Command::Kind::Host
          ? "on the host"
          : concat("in kernel '", command.kernel, "', thread ",
                   formatId(thread.id, command.shape.block), " of block ",
                   formatId(group.block, command.shape.grid));
  const Region *region = findRegion(checker, overlap.address);
  return noteAllocation(failure, region ? region->site : Site());
}

static void checkOverlap(const Buffer &to, const Buffer &from, SiteId site) {
  if (std::optional<Overlap> overlap = findOverlap(to, from))
    forCaller(
        [&](Checker &checker, Accessor accessor) -> Status {
          return reportOverlap(checker, accessor.thread, *overlap, site);
        },
        /*needsKernels=*/false);
}

void gpurunner::gpurunnerSanitizeUse(const Buffer *buffer, int32_t use,
                                     SiteId site) {
  if (Use(use) == Use::Copy)
    return checkOverlap(buffer[0], buffer[1], site);
  if (Use(use) == Use::End)
    return BlockTracker::current()->getPrivateMemory().release(buffer);
  forCaller([&](Checker &checker, Accessor accessor) {
    return checker.use(accessor, Layout(*buffer), Use(use), site);
  });
}

void gpurunner::gpurunnerSanitizeEscape(char *address) {
  if (PrivateBuffer *own = findPrivate(address))
    return (void)std::ranges::fill(own->getStates(own->range),
                                   ByteState::Written);
  forCaller([&](Checker &checker, Accessor) {
    if (Region *region = checker.regions.find(address))
      region->shadow.markWritten(0, region->range.size());
    return Status();
  });
}

int32_t gpurunner::gpurunnerSanitizeDealloc(const Buffer *buffer, SiteId site) {
  bool isTakenOver = false;
  forCaller([&](Checker &checker, Accessor accessor) -> Status {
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
    return checker.dealloc(accessor, *region, {block, std::free}, site);
  });
  return isTakenOver;
}

int64_t gpurunner::gpurunnerSanitizeRoom(char *address) {
  int64_t room = INT64_MAX;
  forCaller([&](Checker &checker, Accessor) {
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
