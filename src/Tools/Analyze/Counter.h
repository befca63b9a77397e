// Adds up the trace of a launch, for a sample of its blocks.

#ifndef GPURUNNER_TOOLS_ANALYZE_COUNTER_H
#define GPURUNNER_TOOLS_ANALYZE_COUNTER_H

#include "Tools/Analyze/Profile.h"
#include "cpu/Tracing.h"

namespace gpurunner::analysis {

/// The first and the last cluster, which often differ from the others, count
/// for themselves. The others run in an order that spreads every prefix evenly
/// over the grid, and those that are traced count for all.
class LaunchCounter : public cpu::LaunchObserver {
public:
  /// No launch of at most so many blocks is sampled.
  static constexpr int64_t minBlocks = 64;

  struct Outcome {
    PointCounts counts;
    int64_t countedBlocks = 0, events = 0;
    int64_t memoryBytes = 0;
  };

  /// Beyond `minBlocks`, independent blocks are traced until lanes have passed
  /// `maxEvents` points. `finish` returns whether the rest should run.
  LaunchCounter(const trace::Table &table, const RequestModel &model,
                const LaunchShape &shape, int64_t maxEvents,
                std::function<bool(const Outcome &)> finish);

  int64_t findCluster(int64_t position) const override;
  bool wants(int64_t position) override;
  std::unique_ptr<cpu::BlockObserver> beginBlock(int64_t position,
                                                 Range workgroup) override;
  bool endTrace() override;

private:
  class BlockCounter;

  const trace::Table &table;
  const RequestModel &model;
  int64_t threadsPerBlock, blocksPerCluster, numClusters;
  /// From one inner cluster to the next. It is prime to their number.
  int64_t step = 1;
  int64_t maxEvents, events = 0, countedBlocks = 0;
  PointCounts outer, inner;
  std::function<bool(const Outcome &)> finish;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_COUNTER_H
