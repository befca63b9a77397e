// Adds up the trace of a launch, for a sample of its blocks.

#ifndef GPURUNNER_TOOLS_ANALYZE_COUNTER_H
#define GPURUNNER_TOOLS_ANALYZE_COUNTER_H

#include "Tools/Analyze/Profile.h"
#include "Tools/Analyze/Sample.h"
#include "cpu/Tracing.h"

namespace gpurunner::analysis {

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
  /// about `maxEvents` points. `finish` returns whether the rest should run.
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
  struct Stratum {
    PointCounts counts;
    int64_t numBlocks = 0;
  };

  const trace::Table &table;
  const RequestModel &model;
  int64_t threadsPerBlock, blocksPerCluster, numClusters;
  int64_t maxEvents, events = 0, countedBlocks = 0;
  /// None if the clusters run in their own order, as one stratum.
  std::optional<Sample> sample;
  bool tracesAll = true;
  std::map<size_t, Stratum> strata;
  std::function<bool(const Outcome &)> finish;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_COUNTER_H
