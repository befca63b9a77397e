// Traces each launch of a program on the CPU device.

#ifndef GPURUNNER_TOOLS_ANALYZE_ANALYZER_H
#define GPURUNNER_TOOLS_ANALYZE_ANALYZER_H

#include "Tools/Analyze/Profile.h"
#include "Tools/Run/Interceptor.h"

#include <condition_variable>
#include <deque>

namespace gpurunner::analysis {

/// The blocks outside a launch's sample run without a trace, or not at all if
/// nothing would notice. A program with such a gap is ended at its last launch.
class Analyzer : public Interceptor {
public:
  struct Options {
    /// The hardware, if it is not left to the program.
    std::optional<Target> target;
    /// Whether the program's results are wanted too.
    bool runsAllBlocks = false;
    bool countsAllBlocks = false;
  };

  explicit Analyzer(Options options) : options(std::move(options)) {}

  KernelTraits *getKernelTraits() override { return &traits; }
  Status intercept(const Op &op, const std::function<Status()> &issue) override;

  /// Whether it is the cause of the run's failure, which then is none.
  bool hasEndedProgram() const { return hasEnded; }
  Report takeReport();

private:
  /// A kernel of the source.
  struct Entry {
    KernelReport report;
    RequestModel model;
    std::map<const Kernel *, Profile> versions;
    int64_t events = 0;
  };

  Result<std::pair<Entry *, Profile *>> find(const Op &op);
  Status endIfIncomplete(const Op &op);

  const Options options;
  KernelTraits traits;
  /// In the order of their first launches.
  std::deque<Entry> entries;
  std::map<std::string, Entry *> entriesByName;
  bool mayLeaveBlocks = false, hasEnded = false;

  /// Guards what follows, and the counts of the entries.
  std::mutex mutex;
  std::condition_variable traceEnded;
  int64_t numTracing = 0;
  /// What has become of the blocks outside the samples.
  bool hasLeftBlocks = false, hasFinishedBlocks = false;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_ANALYZER_H
