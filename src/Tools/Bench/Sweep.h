// Runs `bench` for each combination of the values of its parameters.

#ifndef GPURUNNER_TOOLS_BENCH_SWEEP_H
#define GPURUNNER_TOOLS_BENCH_SWEEP_H

#include "Options/Definitions.h"
#include "Tools/Bench/Measurement.h"

namespace gpurunner {

/// The hidden flag by which `bench` does one combination. It reads the program
/// from standard input, and prints the result as JSON whatever it is.
inline constexpr const char *sweepStepOption = "--internal-sweep-step";

/// The hidden flag by which `bench` only calls compileAhead(), on all
/// combinations. It too reads the program from standard input.
inline constexpr const char *compileAheadOption = "--internal-compile-ahead";
/// The hidden option by which those two share a cache under `--no-cache`.
inline constexpr const char *sweepCacheOption = "--internal-sweep-cache";

struct Sweep {
  /// The command line, and the file that it names.
  llvm::ArrayRef<std::string> arguments;
  llvm::StringRef program;
  llvm::ArrayRef<Definitions> combinations;
  /// Whether each combination needs a new worker.
  bool isolates = false;
  /// Whether compiling would slow the kernels that are being timed.
  bool compilesFirst = false;
  bool hasCache = true;
  /// For each combination, or 0.
  double timeoutSeconds = 0;
};

/// The command line by which `bench` does only `combination`.
std::vector<std::string> getStepArguments(llvm::ArrayRef<std::string> arguments,
                                          const Definitions &combination);

/// The combinations run in a worker, so that one which faults the device fails
/// alone. Another worker compiles them ahead of that one.
Result<BenchResult> runSweep(const Sweep &sweep);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_SWEEP_H
