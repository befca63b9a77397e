// Runs `bench` for each combination of the values of its parameters.

#ifndef GPURUNNER_TOOLS_BENCH_SWEEP_H
#define GPURUNNER_TOOLS_BENCH_SWEEP_H

#include "Options/Definitions.h"
#include "Tools/Bench/Measurement.h"

namespace gpurunner {

/// The hidden flag by which `bench` does one combination. It reads the program
/// from standard input, and prints the result as JSON whatever it is.
inline constexpr const char *sweepStepOption = "--internal-sweep-step";

/// `arguments` is the command line, and `program` the file that it names.
/// The combinations run in a worker, so that one which faults the device fails
/// alone. With `isolates`, each has a new one.
Result<BenchResult> runSweep(llvm::ArrayRef<std::string> arguments,
                             llvm::StringRef program,
                             llvm::ArrayRef<Definitions> combinations,
                             bool isolates);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_SWEEP_H
