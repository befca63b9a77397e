// Every report starts with its kind, and says who did what to which element.

#include "sanitizer/Reports.h"
#include "core/Extensions.h"

using namespace gpurunner;
using namespace gpurunner::sanitizer;

std::string sanitizer::formatId(int64_t linear, const Dim3 &size) {
  return concat("[", linear % size[0], ",", linear / size[0] % size[1], ",",
                linear / size[0] / size[1], "]");
}

namespace {
/// One of the accesses in a report.
struct ReportedAccess {
  ReportedAccess(const Report &report, Access access)
      : report(report), access(access),
        threadGroup(
            report.history.getThreadGroup(report.history.getOwner(access))),
        command(*threadGroup.command) {}

  Site getSite() const {
    return command.kind == Command::Kind::Host
               ? report.program.site(access.site)
           : command.image ? command.image->site(access.site)
                           : command.site;
  }
  std::string describeAction() const;
  /// Such as "the host reads index [3] of a buffer of shape 8".
  std::string describe() const;
  /// The error for this access, without the notes about the buffer.
  Failure blame(const char *kind, const std::string &ending) const {
    return {ExitStatus::Failed, concat(kind, ": ", describe(), ending),
            getSite()};
  }

  const Report &report;
  Access access;
  const ThreadGroup &threadGroup;
  const Command &command;
};
} // namespace

std::string ReportedAccess::describeAction() const {
  static constexpr const char *verbs[] = {"reads",
                                          "writes",
                                          "atomically reads",
                                          "atomically writes",
                                          "atomically updates",
                                          "asynchronously writes",
                                          "asynchronously writes"};
  const char *verb = verbs[access.kindBits];
  switch (command.kind) {
  case Command::Kind::Host:
    return concat("the host ", verb);
  case Command::Kind::Copy:
    return concat("gpu.memcpy ", verb);
  case Command::Kind::Fill:
    return concat("gpu.memset ", verb);
  case Command::Kind::Dealloc:
    return "gpu.dealloc frees";
  case Command::Kind::Launch:
    break;
  }
  static constexpr const char *agents[] = {"", "a bulk copy by ",
                                           "a wgmma by "};
  return concat(agents[int(threadGroup.agent)], "thread ",
                formatId(access.thread, command.shape.block), " of block ",
                formatId(threadGroup.block, command.shape.grid), " in kernel '",
                command.kernel, "' ", verb);
}

static std::string describeElement(const Report &report) {
  const Layout &layout = report.region.findLayout(report.address);
  return concat("index [", joinNumbers(layout.findIndex(report.address), ", "),
                "] of a ",
                report.region.storage == Storage::Workgroup ? "workgroup " : "",
                report.region.storage == Storage::Private ? "private " : "",
                "buffer of shape ",
                layout.sizes.empty() ? "()" : joinNumbers(layout.sizes, "x"));
}

std::string ReportedAccess::describe() const {
  return concat(describeAction(), " ", describeElement(report));
}

static const char *describeMissingOrder(const ReportedAccess &earlier,
                                        const ReportedAccess &later) {
  if (earlier.access.kind() == AccessKind::PendingWrite)
    return "no wait for that copy before it";
  if (earlier.access.kind() == AccessKind::AwaitedWrite)
    return "no barrier after the wait for that copy";
  if (&later.command == &earlier.command &&
      later.threadGroup.cluster == earlier.threadGroup.cluster) {
    if (earlier.threadGroup.agent == Agent::BulkCopies)
      return "no wait for that copy, or for its mbarrier's phase, before it";
    if (earlier.threadGroup.agent == Agent::Wgmmas)
      return "no wait for that wgmma before it";
    if (later.threadGroup.agent != Agent::Threads)
      return "no wait on an mbarrier, nor a barrier, between them";
    return &later.threadGroup == &earlier.threadGroup
               ? "no barrier between them"
               : "no cluster barrier between them";
  }
  if (&later.command == &earlier.command)
    return "no fence and atomic between the two blocks";
  return later.command.kind == Command::Kind::Host
             ? "no gpu.wait for that work before it"
             : "no token that orders the two";
}

Failure Report::race(Access other) const {
  // Which of two streams gets there first must not change the report.
  bool isSwapped = ReportedAccess(*this, other).command.number >
                   ReportedAccess(*this, access).command.number;
  ReportedAccess later(*this, isSwapped ? other : access);
  ReportedAccess earlier(*this, isSwapped ? access : other);

  Failure failure = later.blame(
      "data race",
      concat(", which is also ",
             earlier.access.kind() == AccessKind::Read ||
                     earlier.access.kind() == AccessKind::AtomicRead
                 ? "read"
                 : "written",
             " elsewhere, with ", describeMissingOrder(earlier, later)));
  failure.note(concat(earlier.describeAction(), " it here"), earlier.getSite());
  if (&later.command != &earlier.command) {
    if (earlier.command.image)
      failure.note("that kernel was launched here", earlier.command.site);
    if (later.command.image)
      failure.note("this kernel was launched here", later.command.site);
  }
  return noteAllocation(failure, region.site);
}

Failure Report::raceWithDealloc(Access other) const {
  ReportedAccess user(*this, other);
  Failure failure(
      ExitStatus::Failed,
      "data race: nothing orders this dealloc after the last use of "
      "the buffer, which may then be a use after dealloc",
      ReportedAccess(*this, access).getSite());
  failure.note(user.describe() + " here", user.getSite());
  return noteAllocation(failure, region.site);
}

Failure Report::missingProxyFence(Access write) const {
  ReportedAccess writer(*this, write);
  Failure failure =
      ReportedAccess(*this, access)
          .blame("missing proxy fence",
                 ", which a thread has written, with no fence for the async "
                 "proxy between them; put an nvvm.fence.proxy after the write, "
                 "and before the barrier");
  failure.note(writer.describeAction() + " it here", writer.getSite());
  return noteAllocation(failure, region.site);
}

Failure Report::absentOwner(int64_t owner, const char *lapse) const {
  ReportedAccess user(*this, access);
  Failure failure = user.blame("workgroup memory outside its lifetime",
                               concat(", which belongs to block ",
                                      formatId(owner, user.command.shape.grid),
                                      ", and ", lapse));
  return noteAllocation(failure, region.site);
}

Failure Report::unwritten() const {
  Failure failure =
      ReportedAccess(*this, access)
          .blame("uninitialized read",
                 region.storage < Storage::Workgroup
                     ? ", which is a copy of device memory that nothing wrote"
                     : ", which nothing has written");
  return noteAllocation(failure, region.site);
}

Failure Report::useAfterDealloc() const {
  Failure failure =
      ReportedAccess(*this, access).blame("use after dealloc", "");
  failure.note("the buffer was deallocated here", *region.deallocSite);
  return noteAllocation(failure, region.site);
}

Failure Report::deviceOnly() const {
  ReportedAccess host(*this, access);
  Failure failure(
      ExitStatus::Failed,
      concat(host.describeAction(), " device-only memory from gpu.alloc, at ",
             describeElement(*this),
             "; copy it with gpu.memcpy, or allocate it as host_shared"),
      host.getSite());
  return noteAllocation(failure, region.site);
}

Failure Report::overrun(int64_t bytes) const {
  Failure failure =
      ReportedAccess(*this, access)
          .blame("out of bounds",
                 concat(", for ", bytes, " bytes, which is past its end"));
  return noteAllocation(failure, region.site);
}

Failure sanitizer::reportDoubleDealloc(const Region &region, Site site) {
  Failure failure(ExitStatus::Failed,
                  concat("double dealloc: this buffer of shape ",
                         joinNumbers(region.layouts.front().sizes, "x"),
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
