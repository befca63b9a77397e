// The table of live and quarantined buffers, each with its shadow memory.

#ifndef GPURUNNER_SANITIZER_REGIONS_H
#define GPURUNNER_SANITIZER_REGIONS_H

#include "core/Range.h"
#include "sanitizer/Shadow.h"

#include <deque>
#include <functional>

namespace gpurunner::sanitizer {

/// A copy of a memref's descriptor, which outlives the call that gave it.
struct Layout {
  explicit Layout(const Buffer &buffer);

  /// Calls `visit(offset, otherOffset, bytes)` with runs of bytes that are
  /// contiguous both here and in `other`, which has the same shape, until it
  /// returns false.
  using RunVisitor = std::function<bool(int64_t, int64_t, int64_t)>;
  void forEachRun(const Layout &other, const RunVisitor &visit) const;
  /// The index of the element at `address`.
  std::vector<int64_t> findIndex(const char *address) const;

  Range range;
  char *data;
  int64_t elementBytes;
  std::vector<int64_t> sizes, strides;
};

struct Region {
  Region(const Buffer &buffer, Storage storage, Site site);

  /// The latest view that holds `address`, or else the region's own layout.
  const Layout &findLayout(const char *address) const;
  void addView(const Buffer &view);

  Range range;
  Storage storage;
  Site site;
  /// The buffer's own layout, followed by those of its views.
  std::vector<Layout> layouts;
  Shadow shadow;
  /// A dealloc on a stream is issued some time before it takes effect.
  std::optional<Site> deallocSite;
  bool isFreed = false;
  /// Keeps the address of a freed region from being used again.
  std::shared_ptr<void> memory;
};

class Regions {
public:
  /// Null if no region holds `address`. `hint`, usually the access's site,
  /// selects an entry of a lookup cache.
  Region *find(char *address, unsigned hint = 0) {
    Region *&last = recent[hint % recent.size()];
    if (!last || !last->range.contains(address))
      last = regions.findOverlap({address, address + 1});
    return last;
  }

  /// Replaces any overlapping regions, which must be stale.
  void add(Region region);
  /// Registers `buffer` as Storage::Foreign, unless a known region overlaps it.
  void adopt(const Buffer &buffer);
  void erase(Range range);
  /// Delays the reuse of `memory`, as AddressSanitizer does.
  void quarantine(Region &region, std::shared_ptr<void> memory);

private:
  RangeMap<Region> regions;
  std::array<Region *, 64> recent{};
  std::deque<Range> freed;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_REGIONS_H
