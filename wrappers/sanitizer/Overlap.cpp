// Only where the extents of two views intersect are their contiguous runs
// compared, by sorting those of one and searching for those of the other.

#include "sanitizer/Overlap.h"
#include "core/Range.h"
#include "sanitizer/Regions.h"

#include <algorithm>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

static bool isSameView(const Buffer &one, const Buffer &other) {
  for (int64_t axis = 0; axis < one.rank; ++axis)
    if (one.sizes()[axis] > 1 && one.strides()[axis] != other.strides()[axis])
      return false;
  return one.data() == other.data() && one.elementBytes == other.elementBytes;
}

/// `position` counts the bytes of the elements in row-major order.
static std::vector<int64_t> delinearize(const Buffer &buffer,
                                        int64_t position) {
  std::vector<int64_t> index(buffer.rank);
  position /= buffer.elementBytes;
  for (int64_t axis = buffer.rank; axis--; position /= buffer.sizes()[axis])
    index[axis] = position % buffer.sizes()[axis];
  return index;
}

/// Calls `visit(run, position)` until it returns false.
template <typename Visit>
static void forEachRun(const Buffer &buffer, const Visit &visit) {
  Layout layout(buffer);
  int64_t position = 0;
  layout.forEachRun(layout, [&](int64_t offset, int64_t, int64_t bytes) {
    char *begin = layout.data + offset;
    position += bytes;
    return visit(Range{begin, begin + bytes}, position - bytes);
  });
}

std::optional<Overlap> sanitizer::findOverlap(const Buffer &to,
                                              const Buffer &from) {
  // Shapes that differ are another check's finding.
  if (!std::ranges::equal(to.sizes(), from.sizes()) ||
      !Range::of(to).overlaps(Range::of(from)) || isSameView(to, from))
    return std::nullopt;

  // All runs have one length, so they begin in the order in which they end.
  struct Run {
    char *end;
    int64_t position;
  };
  std::vector<Run> runs;
  size_t length = 0;
  forEachRun(from, [&](Range run, int64_t position) {
    length = run.size();
    runs.push_back({run.end, position});
    return true;
  });
  std::ranges::sort(runs, {}, &Run::end);

  std::optional<Overlap> overlap;
  forEachRun(to, [&](Range run, int64_t position) {
    auto next = std::ranges::upper_bound(runs, run.begin, {}, &Run::end);
    if (next == runs.end() || next->end - length >= run.end)
      return true;
    char *begin = next->end - length, *shared = std::max(begin, run.begin);
    overlap = {shared, delinearize(to, position + (shared - run.begin)),
               delinearize(from, next->position + (shared - begin))};
    return false;
  });
  return overlap;
}
