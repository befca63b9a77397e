// Draws clusters from the strata, and enumerates those that are left.

#include "Tools/Analyze/Sample.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <numbers>

using namespace gpurunner;
using namespace gpurunner::analysis;

/// Along an axis: the first, the inner ones and the last.
static constexpr int numParts = 3;

Sample::Sample(const Dim3 &grid) : grid(grid) {
  for (auto [number, stratum] : llvm::enumerate(strata)) {
    for (size_t axis = 0, rest = number; axis < 3; ++axis, rest /= numParts) {
      int64_t size = grid[axis];
      int64_t bounds[] = {0, 1, std::max<int64_t>(size - 1, 1), size};
      stratum.start[axis] = bounds[rest % numParts];
      stratum.size[axis] = bounds[rest % numParts + 1] - stratum.start[axis];
    }
  }
}

size_t Sample::findStratum(int64_t cluster) const {
  size_t number = 0;
  for (size_t axis = 0, weight = 1; axis < 3; ++axis, weight *= numParts) {
    int64_t place = cluster % grid[axis];
    number += weight * (!place ? 0 : place + 1 < grid[axis] ? 1 : 2);
    cluster /= grid[axis];
  }
  return number;
}

void Sample::draw() {
  // Each stratum gets one, and then a share by the root of its size.
  Stratum &stratum =
      *std::ranges::max_element(strata, {}, [](const Stratum &one) -> double {
        int64_t size = volume(one.size);
        return one.numDrawn == size ? 0
               : !one.numDrawn      ? INFINITY
                                    : std::sqrt(size) / double(one.numDrawn);
      });
  // These are hard to approximate by fractions, and independent of each other.
  constexpr double steps[] = {std::numbers::phi, std::numbers::sqrt2,
                              std::numbers::sqrt3};
  // It goes both ways from the centre, so that the errors of a ramp cancel.
  int64_t term =
      stratum.numDrawn % 2 ? (stratum.numDrawn + 1) / 2 : -stratum.numDrawn / 2;
  int64_t index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    double place = 0.5 + double(term) * steps[axis];
    index = index * stratum.size[axis] +
            int64_t((place - std::floor(place)) * double(stratum.size[axis]));
  }
  ++stratum.numDrawn;

  // If that one has been drawn, take the next that has not.
  for (;; ++index) {
    int64_t cluster = 0;
    for (int64_t axis = 0, rest = index, stride = 1; axis < 3; ++axis) {
      cluster += (stratum.start[axis] + rest % stratum.size[axis]) * stride;
      rest /= stratum.size[axis];
      stride *= grid[axis];
    }
    if (isDrawn.insert(cluster).second)
      return drawn.push_back(cluster);
  }
}

bool Sample::isComplete() const {
  return llvm::all_of(strata, [](const Stratum &one) {
    return one.numDrawn || !volume(one.size);
  });
}

void Sample::close() {
  sorted = drawn;
  llvm::sort(sorted);
}

int64_t Sample::findCluster(int64_t position) const {
  int64_t rank = position - std::ssize(drawn);
  if (rank < 0)
    return drawn[position];
  // `sorted[i] - i` clusters before the i-th drawn one were not drawn.
  auto numbers = llvm::seq<int64_t>(std::ssize(sorted));
  return rank +
         (llvm::partition_point(
              numbers, [&](int64_t i) { return sorted[i] - i <= rank; }) -
          numbers.begin());
}
