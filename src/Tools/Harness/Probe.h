// Queries a device's features in a worker, since the suite's own process must
// not open a device.

#ifndef GPURUNNER_TOOLS_HARNESS_PROBE_H
#define GPURUNNER_TOOLS_HARNESS_PROBE_H

#include "Tools/Harness/Condition.h"
#include "Tools/Harness/Suite.h"
#include "Tools/Worker/Worker.h"

namespace gpurunner {

/// Prints the name of the device that its options choose, and its features,
/// a line each.
inline constexpr const char *probeSubcommand = "internal-probe";

struct TestDevice {
  std::string name;
  Features features;
  /// Why it cannot be used, if it cannot.
  std::string absence;
};

/// `name` is what `--device` would take.
Result<TestDevice> probeDevice(Worker &worker, const std::string &name,
                               const SuiteOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_PROBE_H
