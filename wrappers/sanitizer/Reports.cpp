// Every report starts with its kind, and says who did what to which element.

#include "sanitizer/Reports.h"
#include "core/Extensions.h"

using namespace gpurunner;
using namespace gpurunner::sanitizer;

std::string sanitizer::spellId(int64_t linear, const Dim3 &size) {
  return concat("[", linear % size[0], ",", linear / size[0] % size[1], ",",
                linear / size[0] / size[1], "]");
}

static std::string join(const std::vector<int64_t> &numbers,
                        const char *separator) {
  std::string text;
  for (int64_t number : numbers)
    text += concat(text.empty() ? "" : separator, number);
  return text;
}

namespace {
/// One of the accesses in a report.
struct Party {
  Party(const Report &report, Access access)
      : report(report), access(access),
        actor(report.history.getActor(report.history.getOwner(access))),
        work(*actor.work) {}

  Site getSite() const {
    return work.kind == Work::Kind::Host ? report.program.site(access.site)
           : work.image                  ? work.image->site(access.site)
                                         : work.site;
  }
  std::string describeDeed() const;
  /// Such as "the host reads index [3] of a buffer of shape 8".
  std::string describe() const;
  /// Its error, with the notes on the buffer still to come.
  Failure blame(const char *kind, const std::string &ending) const {
    return {ExitStatus::Failed, concat(kind, ": ", describe(), ending),
            getSite()};
  }

  const Report &report;
  Access access;
  const Actor &actor;
  const Work &work;
};
} // namespace

std::string Party::describeDeed() const {
  static constexpr const char *verbs[] = {"reads",
                                          "writes",
                                          "atomically reads",
                                          "atomically writes",
                                          "atomically updates",
                                          "asynchronously writes",
                                          "asynchronously writes"};
  const char *verb = verbs[access.kindBits];
  switch (work.kind) {
  case Work::Kind::Host:
    return concat("the host ", verb);
  case Work::Kind::Copy:
    return concat("gpu.memcpy ", verb);
  case Work::Kind::Fill:
    return concat("gpu.memset ", verb);
  case Work::Kind::Dealloc:
    return "gpu.dealloc frees";
  case Work::Kind::Launch:
    break;
  }
  return concat("thread ", spellId(access.thread, work.shape.block),
                " of block ", spellId(actor.block, work.shape.grid),
                " in kernel '", work.kernel, "' ", verb);
}

static std::string describeElement(const Report &report) {
  const Layout &layout = report.region.findLayout(report.address);
  return concat("index [", join(layout.findIndex(report.address), ", "),
                "] of a ",
                report.region.storage == Storage::Workgroup ? "workgroup " : "",
                "buffer of shape ",
                layout.sizes.empty() ? "()" : join(layout.sizes, "x"));
}

std::string Party::describe() const {
  return concat(describeDeed(), " ", describeElement(report));
}

static const char *describeMissingOrder(const Party &earlier,
                                        const Party &later) {
  if (earlier.access.kind() == AccessKind::PendingWrite)
    return "no wait for that copy before it";
  if (earlier.access.kind() == AccessKind::AwaitedWrite)
    return "no barrier after the wait for that copy";
  if (&later.actor == &earlier.actor)
    return "no barrier between them";
  if (&later.work == &earlier.work)
    return "no fence and atomic between the two blocks";
  return later.work.kind == Work::Kind::Host
             ? "no gpu.wait for that work before it"
             : "no token that orders the two";
}

Failure Report::race(Access other) const {
  // Which of two streams gets there first must not change the report.
  bool isSwapped =
      Party(*this, other).work.number > Party(*this, access).work.number;
  Party later(*this, isSwapped ? other : access);
  Party earlier(*this, isSwapped ? access : other);

  Failure failure = later.blame(
      "data race",
      concat(", which is also ",
             earlier.access.kind() == AccessKind::Read ||
                     earlier.access.kind() == AccessKind::AtomicRead
                 ? "read"
                 : "written",
             " elsewhere, with ", describeMissingOrder(earlier, later)));
  failure.note(concat(earlier.describeDeed(), " it here"), earlier.getSite());
  if (&later.work != &earlier.work) {
    if (earlier.work.image)
      failure.note("that kernel was launched here", earlier.work.site);
    if (later.work.image)
      failure.note("this kernel was launched here", later.work.site);
  }
  return noteAllocation(failure, region.site);
}

Failure Report::raceWithDealloc(Access other) const {
  Party user(*this, other);
  Failure failure(
      ExitStatus::Failed,
      "data race: nothing orders this dealloc after the last use of "
      "the buffer, which may then be a use after dealloc",
      Party(*this, access).getSite());
  failure.note(user.describe() + " here", user.getSite());
  return noteAllocation(failure, region.site);
}

Failure Report::unwritten() const {
  Failure failure =
      Party(*this, access)
          .blame("uninitialized read",
                 region.storage < Storage::Workgroup
                     ? ", which is a copy of device memory that nothing wrote"
                     : ", which nothing has written");
  return noteAllocation(failure, region.site);
}

Failure Report::useAfterDealloc() const {
  Failure failure = Party(*this, access).blame("use after dealloc", "");
  failure.note("the buffer was deallocated here", *region.deallocSite);
  return noteAllocation(failure, region.site);
}

Failure Report::deviceOnly() const {
  Party host(*this, access);
  Failure failure(
      ExitStatus::Failed,
      concat(host.describeDeed(), " device-only memory from gpu.alloc, at ",
             describeElement(*this),
             "; copy it with gpu.memcpy, or allocate it as host_shared"),
      host.getSite());
  return noteAllocation(failure, region.site);
}

Failure Report::overrun(int64_t bytes) const {
  Failure failure =
      Party(*this, access)
          .blame("out of bounds",
                 concat(", for ", bytes, " bytes, which is past its end"));
  return noteAllocation(failure, region.site);
}

Failure sanitizer::reportDoubleDealloc(const Region &region, Site site) {
  Failure failure(ExitStatus::Failed,
                  concat("double dealloc: this buffer of shape ",
                         join(region.layouts.front().sizes, "x"),
                         " was deallocated already"),
                  std::move(site));
  failure.note("the buffer was deallocated here", *region.deallocSite);
  return noteAllocation(failure, region.site);
}

Failure sanitizer::reportWrongDealloc(const Region &region, Site site) {
  Failure failure(
      ExitStatus::Failed,
      concat("invalid dealloc: memref.dealloc cannot free this buffer",
             region.storage >= Storage::DeviceOnly
                 ? "; one from gpu.alloc must be freed by gpu.dealloc"
                 : ", which is not from memref.alloc"),
      std::move(site));
  return noteAllocation(failure, region.site);
}
