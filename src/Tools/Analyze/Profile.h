// The counts of a kernel by trace point, before they are summed by line.

#ifndef GPURUNNER_TOOLS_ANALYZE_PROFILE_H
#define GPURUNNER_TOOLS_ANALYZE_PROFILE_H

#include "Tools/Analyze/Report.h"
#include "Tools/Analyze/Requests.h"

namespace gpurunner::analysis {

struct Tally {
  void add(const Tally &other, double scale = 1) {
    requests += other.requests * scale;
    actual += other.actual * scale;
    ideal += other.ideal * scale;
    excess += other.excess * scale;
  }

  double requests = 0, actual = 0, ideal = 0;
  /// The part of `actual` less `ideal` that no other kind answers for.
  double excess = 0;
};

/// A request, kept to be shown and to try remedies on.
struct Example {
  Request request;
  /// Where its buffer starts, or else the memory that holds that.
  uint64_t origin = 0;
  int64_t excess = 0;
};

/// The bytes that were read or written somewhere from `begin` to `end`.
struct Extent {
  uint64_t begin = UINT64_MAX, end = 0;
  double bytes = 0;
};

/// For the Divergence of a basic block, a request is a subgroup's run through
/// it. For that of a branch it is a split, and the counts are of instructions.
struct PointCount {
  std::array<Tally, std::size(kindNames)> tallies;
  /// The worst requests.
  std::shared_ptr<Example> workgroup, global;
  Extent read, written;

  Tally &operator[](Kind kind) { return tallies[size_t(kind)]; }
  const Tally &operator[](Kind kind) const { return tallies[size_t(kind)]; }
};

struct PointCounts {
  void add(const PointCounts &other, double scale);
  /// Assumes that the caches keep all that is used twice.
  int64_t estimateMemoryBytes() const;

  /// One more than the table has. The last is like a branch, which turns off
  /// the lanes that a block's last subgroup lacks.
  std::vector<PointCount> points;
  /// By site. Only the extents are set.
  std::map<SiteId, PointCount> bulkCopies;
};

/// All launches of one version of a kernel.
struct Profile {
  trace::Table table;
  std::vector<Site> sites;
  PointCounts counts;

  Site getSite(SiteId id) const {
    return id < sites.size() ? sites[id] : Site();
  }
};

/// Adds the lines, the work and the roofs to `kernel`.
void summarize(llvm::ArrayRef<const Profile *> versions, KernelReport &kernel);

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_PROFILE_H
