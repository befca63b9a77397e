// Coalesces contiguous axes, makes the longest remaining axis the rows of a 2-D
// operation, and loops over the others.

#include "core/Strided.h"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace gpurunner;

namespace {
/// Strides are in bytes.
struct Axis {
  int64_t size, toStride, fromStride;
};

using RowsVisitor = std::function<Status(char *, const char *, const Rows &)>;
} // namespace

static std::vector<Axis> getAxes(const Buffer &to, const Buffer &from) {
  std::vector<Axis> axes;
  axes.reserve(to.rank + 1);
  for (int64_t i = 0; i < to.rank; ++i)
    axes.push_back({to.sizes()[i], to.strides()[i] * to.elementBytes,
                    from.strides()[i] * from.elementBytes});
  return axes;
}

static Status visitOuterAxes(std::span<const Axis> axes, char *to,
                             const char *from, const Rows &rows,
                             const RowsVisitor &visit) {
  if (axes.empty())
    return visit(to, from, rows);
  for (int64_t i = 0; i < axes[0].size; ++i)
    GPURUNNER_TRY(visitOuterAxes(axes.subspan(1), to + i * axes[0].toStride,
                                 from + i * axes[0].fromStride, rows, visit));
  return {};
}

/// Covers the `unitBytes` bytes at each point of `axes` with few Rows.
static Status visitRows(std::vector<Axis> axes, int64_t unitBytes, char *to,
                        const char *from, const RowsVisitor &visit) {
  std::ranges::sort(axes, {}, &Axis::toStride);
  std::vector<Axis> merged = {{unitBytes, 1, 1}};
  for (Axis axis : axes) {
    auto inner = std::ranges::find_if(merged, [&](Axis other) {
      return axis.toStride == other.size * other.toStride &&
             axis.fromStride == other.size * other.fromStride;
    });
    if (inner != merged.end())
      inner->size *= axis.size;
    else if (axis.size > 1)
      merged.push_back(axis);
  }
  Rows rows{merged.front().size};
  merged.erase(merged.begin());

  // Drivers take pitches that are positive and fit 31 bits.
  auto usableSize = [&](Axis axis) {
    auto [low, high] = std::minmax(axis.toStride, axis.fromStride);
    return low >= rows.bytes && high <= INT32_MAX ? axis.size : 0;
  };
  auto longest = std::ranges::max_element(merged, {}, usableSize);
  if (longest != merged.end() && usableSize(*longest)) {
    rows = {rows.bytes, longest->size, longest->toStride, longest->fromStride};
    merged.erase(longest);
  }
  return visitOuterAxes(merged, to, from, rows, visit);
}

Status gpurunner::copyStrided(Queue &queue, const Buffer &to,
                              const Buffer &from) {
  return visitRows(getAxes(to, from), to.elementBytes, to.data(), from.data(),
                   [&](char *target, const char *source, const Rows &rows) {
                     return queue.copy(target, source, rows);
                   });
}

size_t gpurunner::countDenseBytes(const Buffer &buffer) {
  return std::reduce(buffer.sizes().begin(), buffer.sizes().end(),
                     buffer.elementBytes, std::multiplies());
}

Status gpurunner::copyThrough(Queue &queue, const Buffer &to,
                              const Buffer &from, char *stage) {
  std::vector<Axis> in = getAxes(to, from), out = in;
  int64_t stride = to.elementBytes;
  for (size_t i = in.size(); i--; stride *= in[i].size)
    in[i].toStride = out[i].fromStride = stride;
  auto copy = std::bind_front(&Queue::copy, &queue);
  GPURUNNER_TRY(visitRows(in, to.elementBytes, stage, from.data(), copy));
  return visitRows(out, to.elementBytes, to.data(), stage, copy);
}

Status gpurunner::fillStrided(Queue &queue, const Buffer &to,
                              const void *element) {
  const auto *bytes = static_cast<const std::byte *>(element);
  // A word is the longest pattern that divides an element and is aligned.
  auto address = static_cast<int64_t>(reinterpret_cast<uintptr_t>(to.data()));
  int64_t wordBytes = std::gcd(std::gcd(to.elementBytes, address), 4);
  auto fill = [&](int64_t offset, int64_t unitBytes) {
    char *data = to.data() + offset;
    return visitRows(getAxes(to, to), unitBytes, data, data,
                     [&](char *target, const char *, const Rows &rows) {
                       return queue.fill(
                           target, std::span(bytes + offset, wordBytes), rows);
                     });
  };

  bool wordsAreEqual =
      std::memcmp(bytes, bytes + wordBytes, to.elementBytes - wordBytes) == 0;
  if (wordsAreEqual)
    return fill(0, to.elementBytes);
  for (int64_t offset = 0; offset < to.elementBytes; offset += wordBytes)
    GPURUNNER_TRY(fill(offset, wordBytes));
  return {};
}
