// Finds the buffer and the element at an address.

#include "sanitizer/Regions.h"
#include "core/Pages.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <sys/mman.h>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

/// A use after dealloc is detected until this many more buffers are freed.
static constexpr size_t quarantineLength = 4096;
static constexpr size_t maxViews = 64;

Layout::Layout(const Buffer &buffer)
    : range(Range::of(buffer)), data(buffer.data()),
      elementBytes(buffer.elementBytes),
      sizes(buffer.sizes().begin(), buffer.sizes().end()),
      strides(buffer.strides().begin(), buffer.strides().end()) {}

void Layout::forEachRun(const Layout &other, const RunVisitor &visit) const {
  if (range.empty())
    return;
  size_t outer = sizes.size();
  int64_t length = 1;
  while (outer && strides[outer - 1] == length &&
         other.strides[outer - 1] == length)
    length *= sizes[--outer];

  int64_t count = std::reduce(sizes.begin(), sizes.begin() + outer, int64_t(1),
                              std::multiplies());
  for (int64_t run = 0; run < count; ++run) {
    int64_t here = 0, there = 0, rest = run;
    for (size_t axis = outer; axis--; rest /= sizes[axis]) {
      here += rest % sizes[axis] * strides[axis];
      there += rest % sizes[axis] * other.strides[axis];
    }
    if (!visit(here * elementBytes, there * elementBytes,
               length * elementBytes))
      return;
  }
}

std::vector<int64_t> Layout::findIndex(const char *address) const {
  std::vector<int64_t> axes(sizes.size()), index(sizes.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, std::greater(),
                    [&](int64_t axis) { return strides[axis]; });
  int64_t rest = (address - data) / elementBytes;
  for (int64_t axis : axes) {
    if (strides[axis] > 0 && sizes[axis] > 1) {
      index[axis] = rest / strides[axis];
      rest %= strides[axis];
    }
  }
  return index;
}

/// The range from the buffer's base pointer to its end, at least one byte long.
static Range getExtent(const Buffer &buffer) {
  Range range = Range::of(buffer);
  char *base = buffer.header->aligned;
  return range.empty() ? Range{base, base + 1} : range.hull({base, base});
}

Region::Region(const Buffer &buffer, Storage storage, Site site)
    : range(getExtent(buffer)), storage(storage), site(std::move(site)),
      layouts{Layout(buffer)},
      shadow(range.size(), buffer.elementBytes,
             /*isWritten=*/storage < Storage::Workgroup) {}

const Layout &Region::findLayout(const char *address) const {
  for (const Layout &layout : std::views::reverse(layouts))
    if (layout.range.contains(address))
      return layout;
  return layouts.front();
}

void Region::addView(const Buffer &view) {
  Range part = Range::of(view);
  auto isSame = [&](const Layout &old) {
    return old.range.begin == part.begin && old.range.end == part.end &&
           std::ranges::equal(old.sizes, view.sizes());
  };
  if (layouts.size() < maxViews && std::ranges::none_of(layouts, isSame))
    layouts.emplace_back(view);
}

void Regions::erase(Range range) {
  while (Region *region = regions.findOverlap(range)) {
    std::ranges::replace(recent, region, nullptr);
    regions.erase(region->range.begin);
  }
}

void Regions::add(Region region) {
  erase(region.range);
  regions.add(std::move(region));
}

void Regions::adopt(const Buffer &buffer) {
  if (Range::of(buffer).empty())
    return;
  Range range = getExtent(buffer);
  const Region *old = regions.findOverlap(range);
  if (!old || (old->storage == Storage::Foreign && !old->range.contains(range)))
    add({buffer, Storage::Foreign, {}});
}

void Regions::quarantine(Region &region, std::shared_ptr<void> memory) {
  region.isFreed = true;
  region.memory = std::move(memory);
  region.shadow = Shadow(0, 1, /*isWritten=*/true);

  // Only the addresses are wanted, so the pages can go.
  const uintptr_t page = getPageSize();
  char *begin = region.range.begin;
  begin += -reinterpret_cast<uintptr_t>(begin) % page;
  if (begin < region.range.end)
    madvise(begin, (region.range.end - begin) / page * page, MADV_DONTNEED);

  freed.push_back(region.range);
  if (freed.size() > quarantineLength) {
    erase(freed.front());
    freed.pop_front();
  }
}
