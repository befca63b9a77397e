// Compiles the combinations of a sweep on all cores, into the cache.

#ifndef GPURUNNER_TOOLS_BENCH_COMPILEAHEAD_H
#define GPURUNNER_TOOLS_BENCH_COMPILEAHEAD_H

#include "Cache/Cache.h"
#include "Jit/DeviceStart.h"
#include "Options/Options.h"
#include "Support/Source.h"

namespace gpurunner {

/// What one combination's run will compile.
struct SweepStep {
  Source source;
  CompileOptions options;
};

/// Calls `getStep` on several threads, and ignores failures. Writes a byte to
/// standard output for each step, once it and those before it are done. Then it
/// waits to be killed: closing a device would disturb the timing of kernels.
[[noreturn]] void
compileAhead(size_t numSteps,
             llvm::function_ref<Result<SweepStep>(size_t)> getStep,
             const DeviceChoice &choice, Cache &cache);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_BENCH_COMPILEAHEAD_H
