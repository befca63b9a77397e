// Runs tests on workers.

#ifndef GPURUNNER_TOOLS_HARNESS_SUITE_H
#define GPURUNNER_TOOLS_HARNESS_SUITE_H

#include "Options/Definitions.h"
#include "Tools/Harness/Condition.h"
#include "Tools/Harness/Results.h"
#include "contracts/Status.h"

namespace gpurunner {

/// What the arguments of a run say about it.
struct RunTraits {
  bool needsOwnProcess = false;
  /// If so, the runner answers and the program does not run.
  bool asksForHelp = false;
  Definitions definitions;
};

struct SuiteOptions {
  /// Each test runs once on each kind of device. Devices of one kind share
  /// them.
  std::vector<std::string> devices;
  /// More options of `run`, which come before a test's own.
  std::vector<std::string> runArguments;
  std::vector<std::string> checkPrefixes;
  /// Beside the device's own.
  std::vector<std::string> features;
  unsigned jobs = 1;
  /// 0 for none.
  double timeoutSeconds = 0;
  bool isolate = false;
  bool failOnSkip = false;
  bool isQuiet = false;
  std::function<RunTraits(const std::vector<std::string> &)> inspectRun;
};

/// The results are in the order of `files`, for one kind of device after
/// another.
Result<std::vector<TestResult>> runSuite(const std::vector<std::string> &files,
                                         const SuiteOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_SUITE_H
