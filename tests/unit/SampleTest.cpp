// The sample of a grid that `analyze` traces.

#include "Tools/Analyze/Sample.h"

#include <gmock/gmock.h>

using namespace gpurunner;
using analysis::Sample;

TEST(Sample, OrdersEachClusterOnce) {
  for (Dim3 grid :
       {Dim3{1, 1, 1}, {2, 1, 1}, {97, 1, 1}, {1, 9, 2}, {5, 4, 3}}) {
    for (int64_t count : {int64_t(0), volume(grid) / 2, volume(grid)}) {
      Sample sample(grid);
      for (int64_t i = 0; i < count; ++i)
        sample.draw();
      sample.close();
      std::set<int64_t> clusters;
      for (int64_t position = 0; position < volume(grid); ++position)
        clusters.insert(sample.findCluster(position));
      EXPECT_EQ(std::ssize(clusters), volume(grid));
      EXPECT_EQ(*clusters.begin(), 0);
      EXPECT_EQ(*clusters.rbegin(), volume(grid) - 1);
    }
  }
}

/// The sum of `work(x, y)` over the grid, from 64 clusters.
static double estimate(const Dim3 &grid, double (*work)(int64_t, int64_t)) {
  Sample sample(grid);
  std::map<size_t, std::pair<double, double>> sums;
  for (int64_t position = 0; position < 64; ++position) {
    sample.draw();
    int64_t cluster = sample.findCluster(position);
    auto &[sum, count] = sums[sample.findStratum(cluster)];
    sum += work(cluster % grid[0], cluster / grid[0]);
    ++count;
  }
  double total = 0;
  for (auto [stratum, found] : sums)
    total += found.first / found.second * double(sample.getSize(stratum));
  return total;
}

TEST(Sample, EstimatesRampsAndBordersOfAnyGrid) {
  for (int64_t width = 12; width < 300; width += 7) {
    for (int64_t height : {16, 48, 55, 128}) {
      Dim3 grid{width, height, 1};
      auto area = double(volume(grid));
      EXPECT_NEAR(
          estimate(grid, [](int64_t x, int64_t) { return double(x) + 0.5; }) /
              (area * double(width) / 2),
          1, 0.05);
      EXPECT_NEAR(
          estimate(grid, [](int64_t, int64_t y) { return double(y) + 0.5; }) /
              (area * double(height) / 2),
          1, 0.05);
      EXPECT_DOUBLE_EQ(
          estimate(grid, [](int64_t x, int64_t) { return double(!x); }),
          double(height));
    }
  }
}
