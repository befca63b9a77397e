// Splits cells, and keeps track of those that were never written.

#include "sanitizer/Shadow.h"

#include <algorithm>
#include <utility>

using namespace gpurunner::sanitizer;

Shadow::Shadow(size_t bytes, size_t elementBytes, bool isWritten)
    : size(bytes), cellShift(std::countr_zero(bytes | elementBytes | 16)) {
  if (!isWritten) {
    unwritten.assign(countCells(), true);
    numUnwritten = countCells();
  }
}

Shadow::Plane Shadow::createPlane() const {
  return Plane(
      static_cast<Access *>(std::calloc(countCells(), sizeof(Access))));
}

/// How many cells from `first` on have the same accesses, up to `limit`.
size_t Shadow::countAlike(size_t first, size_t limit) const {
  for (const auto &group : overflows)
    for (size_t i = 0; i < limit && !group.empty(); ++i)
      if (group.contains((first + i) << cellShift))
        limit = std::max<size_t>(i, 1);
  for (const std::vector<Plane> &group : planes) {
    for (const Plane &plane : group) {
      size_t count = 1;
      while (count < limit && std::bit_cast<uint64_t>(plane[first + count]) ==
                                  std::bit_cast<uint64_t>(plane[first]))
        ++count;
      limit = count;
    }
  }
  return limit;
}

/// Makes cells that were all alike follow a change of the first.
void Shadow::repeat(size_t first, size_t count) {
  for (std::vector<Plane> &group : planes)
    for (Plane &plane : group)
      if (plane[first + 1] != plane[first])
        std::fill_n(&plane[first + 1], count - 1, plane[first]);
}

void Shadow::split(unsigned shift) {
  unsigned steps = std::exchange(cellShift, shift) - shift;
  for (std::vector<Plane> &group : planes) {
    for (Plane &plane : group) {
      Plane coarse = std::exchange(plane, createPlane());
      for (size_t i = 0; i < countCells(); ++i)
        if (Access access = coarse[i >> steps])
          plane[i] = access;
    }
  }
  for (auto &group : overflows)
    for (const auto &[offset, overflow] : std::unordered_map(group))
      for (size_t part = 1; part >> steps == 0; ++part)
        group[offset + (part << shift)] = overflow;
  numOverflowed <<= steps;
  if (unwritten.empty())
    return;
  std::vector<bool> coarse = std::exchange(unwritten, {});
  for (size_t i = 0; i < countCells(); ++i)
    unwritten.push_back(coarse[i >> steps]);
  numUnwritten <<= steps;
}

std::optional<size_t> Shadow::findUnwritten(size_t offset, size_t bytes) const {
  size_t end = std::min(offset + bytes, size);
  if (numUnwritten)
    for (size_t i = offset >> cellShift; i << cellShift < end; ++i)
      if (unwritten[i])
        return std::max(offset, i << cellShift);
  return std::nullopt;
}

void Shadow::markWritten(size_t offset, size_t bytes, bool isWritten) {
  if (isWritten && !numUnwritten)
    return;
  splitAt(offset, bytes);
  unwritten.resize(countCells());
  size_t end = std::min(offset + bytes, size);
  for (size_t i = offset >> cellShift; i << cellShift < end; ++i) {
    numUnwritten += int(!isWritten) - int(unwritten[i]);
    unwritten[i] = !isWritten;
  }
}

void Shadow::copyWritten(size_t offset, const Shadow &source,
                         size_t sourceOffset, size_t bytes) {
  if (!source.findUnwritten(sourceOffset, bytes))
    return markWritten(offset, bytes);
  size_t step = size_t(1) << std::countr_zero(sourceOffset | bytes |
                                              size_t(1) << source.cellShift);
  for (size_t done = 0; done < bytes; done += step)
    markWritten(offset + done, step,
                !source.findUnwritten(sourceOffset + done, step));
}
