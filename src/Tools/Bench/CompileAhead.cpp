// The threads share one open device, through which the driver compiles too.

#include "Tools/Bench/CompileAhead.h"
#include "Compiler/Build.h"

#include "llvm/Support/ThreadPool.h"

#include <sys/resource.h>
#include <unistd.h>

using namespace gpurunner;

/// Null if there is none, or if the worker that times kernels needs it alone.
static std::shared_ptr<Device> openShared(const ChosenDevice &chosen) {
  if (chosen.description.isExclusive)
    return nullptr;
  Result<std::unique_ptr<Device>> device = chosen.driver->open(chosen.ordinal);
  return device.failed() ? nullptr : std::move(*device);
}

static Result<CompiledProgram> compile(const SweepStep &step,
                                       const Platform &platform, Cache &cache) {
  StageLog log;
  Build build(step.source, step.options, cache, log);
  GPURUNNER_TRY(build.getDeviceUse());
  GPURUNNER_TRY(build.findKernelTraits());
  return build.finish([&] { return platform; });
}

void gpurunner::compileAhead(
    size_t numSteps, llvm::function_ref<Result<SweepStep>(size_t)> getStep,
    const DeviceChoice &choice, Cache &cache) {
  // A transform script may print.
  int progress = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Result<ChosenDevice> chosen = chooseDevice(choice, &cache);
  if (chosen.failed())
    _exit(int(chosen.failure().status));
  std::shared_future device = std::async(openShared, std::cref(*chosen));

  // Yield to the worker that times kernels. On Linux this holds for the calling
  // thread and those that it starts, and so not for the opening of the device.
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, 0, niceness);
  auto doStep = [&, device](size_t index) -> Status {
    GPURUNNER_LET(step, getStep(index));
    GPURUNNER_LET(program, compile(step, chosen->platform, cache));
    if (device.get())
      for (const DeviceImage &image : program.images)
        device.get()->precompile(image);
    return {};
  };
  llvm::DefaultThreadPool pool(llvm::optimal_concurrency(numSteps));
  std::vector<std::shared_future<void>> steps;
  steps.reserve(numSteps);
  for (size_t index = 0; index < numSteps; ++index)
    steps.push_back(pool.async([&, index] { (void)doStep(index); }));
  for (const std::shared_future<void> &step : steps) {
    step.wait();
    (void)!write(progress, "+", 1);
  }
  while (true)
    pause();
}
