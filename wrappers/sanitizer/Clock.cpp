// Copy-on-write vector clocks.

#include "sanitizer/Clock.h"

#include <algorithm>

using namespace gpurunner::sanitizer;

std::vector<Epoch> &Clock::edit(size_t size) {
  if (bounds.use_count() != 1)
    bounds = std::make_shared<std::vector<Epoch>>(
        bounds ? *bounds : std::vector<Epoch>());
  if (bounds->size() < size)
    bounds->resize(size);
  return *bounds;
}

void Clock::raise(size_t slot, Epoch bound) {
  if ((*this)[slot] < bound)
    edit(slot + 1)[slot] = bound;
}

void Clock::joinDistinct(const Clock &other) {
  const std::vector<Epoch> &theirs = *other.bounds;
  size_t size = bounds ? bounds->size() : 0,
         common = std::min(size, theirs.size());
  unsigned isAhead = size > common, isBehind = theirs.size() > common;
  for (size_t i = 0; i < common; ++i) {
    isAhead |= (*bounds)[i] > theirs[i];
    isBehind |= (*bounds)[i] < theirs[i];
  }
  if (!isAhead) {
    bounds = other.bounds;
  } else if (isBehind) {
    std::vector<Epoch> &own = edit(theirs.size());
    std::ranges::transform(theirs, own, own.begin(), std::ranges::max);
  }
}

void JoinCache::join(Clock &into, const Clock &other) {
  if (!left.sharesWith(into) || !right.sharesWith(other)) {
    result = left = into;
    right = other;
    result.join(other);
  }
  into = result;
}
