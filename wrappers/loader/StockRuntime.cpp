// Makes the shared library a drop-in replacement for libmlir_cuda_runtime and
// libmlir_rocm_runtime. Their callers never check for errors, so the first
// failure exits the process.

#include "loader/FailureText.h"
#include "loader/LoadedProgram.h"
#include "loader/Symbols.h"

#include <cstdio>
#include <unistd.h>

using namespace gpurunner;

[[noreturn]] static void exitWith(const Failure &failure) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", formatFailure(failure, "libgpurunner").c_str());
  _exit(int(failure.status));
}

static Result<Run *> startRun() {
  auto isGpu = [](const DriverEntry &entry) {
    return entry.isAutomatic && !isHost(entry.kind);
  };
  GPURUNNER_LET(found, findDeviceByEnvironment(
                           {.isCandidate = isGpu}, DeviceUse::None,
                           "no device here can run this program's kernels"));
  // Leaked, because the program's global destructors still call the runtime.
  auto *program =
      new CompiledProgram{.limits = found.description.target.limits};
  // The driver is left to refuse a cluster.
  program->limits.blocksPerCluster = INT32_MAX;
  GPURUNNER_LET(loaded, LoadedProgram::load(*program, found, nullptr,
                                            {.ownsProcess = true,
                                             .run = {.onFailure = exitWith}}));
  return &loaded.release()->getRun();
}

// Each export is a trampoline, which works for any signature.
#define GPURUNNER_MGPU(name)                                                   \
  extern "C" {                                                                 \
  [[gnu::used, gnu::visibility("hidden")]] void *name##Target;                 \
  }                                                                            \
  asm(".text\n.globl " #name "\n.type " #name ", @function\n" #name            \
      ": jmp *" #name "Target(%rip)");
#include "loader/StockRuntime.def"

[[gnu::constructor]] static void bindStockFunctions() {
  const SymbolTable &table = getBuiltInSymbols();
#define GPURUNNER_MGPU(name) name##Target = table.find(#name).address;
#include "loader/StockRuntime.def"

  Run::getDefault = []() -> Run & {
    static Result<Run *> run = startRun();
    if (run.failed())
      exitWith(run.failure());
    return **run;
  };
}
