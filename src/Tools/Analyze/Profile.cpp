// Sums a kernel's counts by line, prices them, and works out its roofs.

#include "Tools/Analyze/Profile.h"
#include "Tools/Analyze/Advice.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using trace::Op;

/// What a core takes from the second-level cache in a cycle, and from its own.
static constexpr double bytesPerCycle = 32, firstLevelBytesPerCycle = 128;
static constexpr double cyclesPerAtomicStep = 4;

static void add(PointCount &sum, const PointCount &other, double scale) {
  for (auto [tally, more] : llvm::zip_equal(sum.tallies, other.tallies))
    tally.add(more, scale);
  for (auto member : {&PointCount::workgroup, &PointCount::global})
    if (!(sum.*member) ||
        (other.*member && (other.*member)->excess > (sum.*member)->excess))
      sum.*member = other.*member;
  for (auto member : {&PointCount::read, &PointCount::written}) {
    Extent &extent = sum.*member;
    const Extent &more = other.*member;
    extent = {std::min(extent.begin, more.begin),
              std::max(extent.end, more.end),
              extent.bytes + more.bytes * scale};
  }
}

void PointCounts::add(const PointCounts &other, double scale) {
  points.resize(other.points.size());
  for (auto [sum, more] : llvm::zip_equal(points, other.points))
    ::add(sum, more, scale);
  for (const auto &[site, more] : other.bulkCopies)
    ::add(bulkCopies[site], more, scale);
}

int64_t PointCounts::estimateMemoryBytes() const {
  double bytes = 0;
  for (auto member : {&PointCount::read, &PointCount::written}) {
    llvm::SmallVector<Extent> extents;
    auto collect = [&](const PointCount &point) {
      if ((point.*member).bytes > 0)
        extents.push_back(point.*member);
    };
    llvm::for_each(points, collect);
    llvm::for_each(llvm::make_second_range(bulkCopies), collect);
    std::ranges::sort(extents, {}, &Extent::begin);
    for (size_t i = 0; i < extents.size();) {
      Extent merged = extents[i];
      for (++i; i < extents.size() && extents[i].begin < merged.end; ++i)
        merged = {merged.begin, std::max(merged.end, extents[i].end),
                  merged.bytes + extents[i].bytes};
      bytes += std::min(merged.bytes, double(merged.end - merged.begin));
    }
  }
  return std::llround(bytes);
}

namespace {
struct Line {
  Site site;
  Tally tally;
  /// If the line has a branch that splits subgroups, this replaces `tally`.
  Tally branch;
  /// The point with the most excess.
  const Profile *profile = nullptr;
  size_t point = 0;
  double worst = -1;
};

class Summary {
public:
  explicit Summary(KernelReport &kernel) : kernel(kernel), core(kernel.core) {}

  void add(const Profile &profile);
  void finish();

private:
  Line &getLine(const Site &site, Kind kind) {
    return lines
        .try_emplace(
            {analysis::getLine(site), kind, site.line ? "" : site.originFile},
            Line{site})
        .first->second;
  }
  void addCode(const Profile &profile, size_t point);
  void blame(const Profile &profile, size_t point, Kind kind);
  double getCycles(Kind kind) const;
  void addRoofs();

  KernelReport &kernel;
  const CoreModel &core;
  std::map<std::tuple<uint32_t, Kind, std::string>, Line> lines;
  std::array<double, std::size(kindNames)> totals{};
  double operations = 0, matrixOperations = 0, bulkBytes = 0;
};
} // namespace

/// For one unit of that kind.
double Summary::getCycles(Kind kind) const {
  return kind == Kind::Workgroup    ? 1
         : kind == Kind::Global     ? double(core.sectorBytes) / bytesPerCycle
         : kind == Kind::Divergence ? 1 / double(core.issueLanes)
                                    : cyclesPerAtomicStep;
}

void Summary::addCode(const Profile &profile, size_t point) {
  const Tally &runs = profile.counts.points[point][Kind::Divergence];
  if (runs.requests == 0)
    return;
  for (const trace::Weight &weight : profile.table.points[point].weights) {
    getLine(profile.getSite(weight.site), Kind::Divergence)
        .tally.add(runs, weight.instructions);
    totals[size_t(Kind::Divergence)] += runs.actual * weight.instructions;
    operations += runs.ideal * weight.operations;
    matrixOperations += runs.requests * weight.matrixOperations;
  }
}

void Summary::blame(const Profile &profile, size_t point, Kind kind) {
  const Tally &tally = profile.counts.points[point][kind];
  SiteId site = point < profile.table.points.size()
                    ? profile.table.points[point].site
                    : profile.table.site;
  if (tally.actual == 0 || (!site && kind == Kind::Divergence))
    return;
  Line &line = getLine(profile.getSite(site), kind);
  (kind == Kind::Divergence ? line.branch : line.tally).add(tally);
  if (kind != Kind::Divergence)
    totals[size_t(kind)] += tally.actual;
  if (tally.excess > line.worst) {
    line.site = profile.getSite(site);
    std::tie(line.profile, line.point, line.worst) =
        std::tuple(&profile, point, tally.excess);
  }
}

void Summary::add(const Profile &profile) {
  const std::vector<trace::Point> &points = profile.table.points;
  for (size_t point = 0; point < profile.counts.points.size(); ++point) {
    if (point < points.size() && points[point].instruction.op == Op::Code)
      addCode(profile, point);
    else
      for (size_t kind = 0; kind < std::size(kindNames); ++kind)
        blame(profile, point, Kind(kind));
  }
  for (const trace::Point &point : points)
    if (point.instruction.op > Op::Branch &&
        kernel.countedBlocks < kernel.blocks)
      kernel.unreachedLines.insert(
          analysis::getLine(profile.getSite(point.site)));
  for (const auto &[site, copy] : profile.counts.bulkCopies)
    bulkBytes += copy.read.bytes + copy.written.bytes;
}

void Summary::addRoofs() {
  Chip &chip = kernel.chip;
  auto addRoof = [&](const char *name, double work, double rate) {
    if (work > 0 && rate > 0)
      kernel.roofs.push_back({name, work / rate});
  };
  auto getPeak = [&](const std::string &type) {
    auto found = chip.peakRates.find(type);
    return found == chip.peakRates.end() ? 0 : double(found->second);
  };
  // Of all cores together.
  double cyclesPerSecond = getPeak("f32") / double(2 * core.fmaLanes);
  addRoof("memory", double(kernel.memoryBytes), double(chip.bytesPerSecond));
  addRoof("arithmetic", operations,
          getPeak(kernel.arithmetic == "f64" ? "f64" : "f32"));
  addRoof("matrix units", matrixOperations, getPeak(kernel.arithmetic));
  addRoof("workgroup memory", totals[size_t(Kind::Workgroup)], cyclesPerSecond);
  addRoof("the first-level cache",
          totals[size_t(Kind::Global)] * double(core.sectorBytes),
          cyclesPerSecond * firstLevelBytesPerCycle);
  std::ranges::sort(kernel.roofs, std::greater(), &Roof::seconds);
  if (double peak = getPeak(kernel.arithmetic); peak > 0)
    kernel.cycles += matrixOperations / peak * cyclesPerSecond;
}

void Summary::finish() {
  for (const auto &[key, line] : lines) {
    Kind kind = std::get<Kind>(key);
    bool isBranch = line.branch.actual > 0;
    const Tally &tally = isBranch ? line.branch : line.tally;
    LineReport &report = kernel.lines.emplace_back(
        LineReport{line.site, kind,
                   std::llround(isBranch ? tally.actual / double(core.lanes)
                                         : tally.requests),
                   std::llround(tally.actual), std::llround(tally.ideal),
                   std::max(tally.excess, 0.0) * getCycles(kind)});
    if (kind != Kind::Divergence)
      kernel.unreachedLines.erase(std::get<uint32_t>(key));
    report.splits = std::llround(line.branch.requests);
    if (line.profile)
      advise(*line.profile, line.point, kernel, report);
  }
  for (auto [kind, total] : llvm::enumerate(totals))
    kernel.cycles += total * getCycles(Kind(kind));
  kernel.cycles += bulkBytes / bytesPerCycle;
  kernel.operations = std::llround(operations + matrixOperations);
  kernel.requestedBytes = std::llround(
      totals[size_t(Kind::Global)] * double(core.sectorBytes) + bulkBytes);
  addRoofs();
}

void analysis::summarize(llvm::ArrayRef<const Profile *> versions,
                         KernelReport &kernel) {
  Summary summary(kernel);
  for (const Profile *profile : versions)
    summary.add(*profile);
  summary.finish();
}
