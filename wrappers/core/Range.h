// Ranges of addresses, and look-up among disjoint ones.

#ifndef GPURUNNER_CORE_RANGE_H
#define GPURUNNER_CORE_RANGE_H

#include "contracts/Abi.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace gpurunner {

struct Range {
  char *begin = nullptr;
  char *end = nullptr;

  /// From the lowest to the highest byte of the elements of `buffer`.
  static Range of(const Buffer &buffer) {
    return of(buffer.data(), buffer.elementBytes, buffer.sizes(),
              buffer.strides());
  }
  static Range of(char *data, int64_t elementBytes,
                  std::span<const int64_t> sizes,
                  std::span<const int64_t> strides) {
    Range range{data, data + elementBytes};
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (sizes[i] <= 0)
        return {};
      int64_t reach = (sizes[i] - 1) * strides[i] * elementBytes;
      (reach < 0 ? range.begin : range.end) += reach;
    }
    return range;
  }

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(const void *address) const {
    return begin <= address && address < end;
  }
  bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
  bool overlaps(Range other) const {
    return begin < other.end && other.begin < end;
  }
  Range hull(Range other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// Values with disjoint `range` members, by where each range begins.
template <typename T>
class RangeMap : public std::map<char *, T> {
public:
  /// The lowest value that overlaps `range`, or null.
  T *findOverlap(Range range) {
    auto next = this->upper_bound(range.begin);
    if (next != this->begin() && std::prev(next)->second.range.overlaps(range))
      --next;
    return next != this->end() && next->second.range.overlaps(range)
               ? &next->second
               : nullptr;
  }

  T &add(T value) {
    char *key = value.range.begin;
    return this->emplace(key, std::move(value)).first->second;
  }

  T take(const T &value) {
    return std::move(this->extract(value.range.begin).mapped());
  }
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_RANGE_H
