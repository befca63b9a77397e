// Collects the trace of a subgroup, and launches a kernel's traced version.

#include "cpu/Tracing.h"
#include "contracts/TraceAbi.h"
#include "cpu/CpuQueue.h"

#include <algorithm>
#include <utility>

using namespace gpurunner;
using namespace gpurunner::cpu;

static Result<const TracedEntry *> findTracedEntry(const CpuKernel &kernel) {
  GPURUNNER_LET(entry,
                kernel.object->find(kernel.symbol + TracedEntry::suffix));
  return static_cast<const TracedEntry *>(entry);
}

Result<std::string_view> cpu::findTraceTable(Kernel &kernel) {
  GPURUNNER_LET(traced, findTracedEntry(static_cast<CpuKernel &>(kernel)));
  return std::string_view(traced->table, traced->tableBytes);
}

Status cpu::launchTraced(Queue &queue, Kernel &kernel, const Launch &launch,
                         std::shared_ptr<LaunchObserver> observer) {
  auto &loaded = static_cast<CpuKernel &>(kernel);
  GPURUNNER_LET(traced, findTracedEntry(loaded));
  return static_cast<GridQueue &>(queue.unwrap())
      .launchGrid(loaded, launch, {&traced->entry, std::move(observer)});
}

namespace {
/// A host thread runs one subgroup at a time, so all its blocks share this.
struct Pending {
  /// By point. Only those that are `touched` have lanes.
  std::vector<Issue> issues;
  std::vector<uint32_t> touched;
};
} // namespace

static thread_local Pending pending;

Tracer::Tracer(std::unique_ptr<BlockObserver> observer)
    : observer(std::move(observer)) {
  // A launch that failed may have left some.
  for (uint32_t point : std::exchange(pending.touched, {}))
    pending.issues[point].lanes = 0;
}

void Tracer::record(uint32_t lane, uint32_t point, uint64_t value,
                    uint64_t extra) {
  auto &[issues, touched] = pending;
  if (point >= issues.size())
    issues.resize(point + 1);
  Issue &issue = issues[point];
  if (!issue.lanes)
    touched.push_back(issue.point = point);
  issue.lanes |= uint64_t(1) << lane;
  issue.values[lane] = value;
  issue.extras[lane] = extra;
}

void Tracer::flush(size_t subgroup) const {
  auto &[issues, touched] = pending;
  std::ranges::sort(touched);
  for (uint32_t point : touched) {
    observer->observe(subgroup, issues[point]);
    issues[point].lanes = 0;
  }
  touched.clear();
}
