// Creates a program's Run, and does the setup and cleanup around each call.

#include "loader/LoadedProgram.h"
#include "loader/FailureText.h"
#include "loader/Toolkits.h"
#include "sanitizer/Sanitizer.h"
#include "sparse/Session.h"

using namespace gpurunner;

using Caller = const Gpu::Caller &;

/// How long a call that has failed waits for the work that it has started.
static constexpr std::chrono::seconds stopTimeout(5);

Result<std::unique_ptr<SavedDevice>> LoadedProgram::saveCallersDevice() const {
  return driver && !options.ownsProcess ? driver->saveCurrentDevice() : nullptr;
}

Result<std::unique_ptr<LoadedProgram>>
LoadedProgram::load(const CompiledProgram &program, const FoundDevice &found,
                    std::unique_ptr<Device> device, LoadOptions options) {
  auto loaded = std::make_unique<LoadedProgram>();
  loaded->options = options;
  loaded->driver = found.driver;
  auto callersDevice = loaded->saveCallersDevice();
  GPURUNNER_TRY(callersDevice);
  if (found.driver && !device) {
    GPURUNNER_LET(opened, found.driver->open(found.ordinal));
    device = std::move(opened);
  }
  if (options.sanitize)
    loaded->monitor = std::make_unique<Sanitizer>(
        program, !device || device->sharesHostMemory(), options.scheduleSeed);
  options.run.monitor = loaded->monitor.get();
  if (!device) {
    loaded->run.emplace(program.sites, nullptr, nullptr, options.run);
    return loaded;
  }

  std::scoped_lock lock(found.driver->getLock());
  auto gpu = std::make_unique<Gpu>(
      program, *found.driver, found.ordinal, std::move(device),
      Gpu::Options{options.inputName, options.syncLaunches, options.run.output,
                   options.run.monitor});
  gpu->addLibrary(std::make_unique<sparse::Session>(
      std::bind_front(listCudaRoots, options.cudaPath)));
  GPURUNNER_TRY(gpu->loadKernels());
  loaded->run.emplace(program.sites, std::move(gpu), &found.driver->getLock(),
                      options.run);
  return loaded;
}

LoadedProgram::~LoadedProgram() {
  // Freeing the run's resources changes this thread's current device.
  auto callersDevice = saveCallersDevice();
  run.reset();
}

void LoadedProgram::end(bool hasReturned, const CallOptions &how) {
  Run::setSite(0);
  if (!run->hasGpu())
    return;
  if (!hasReturned || (!how.readsBuffers && !how.stream)) {
    run->finishGpu();
    if (options.ownsProcess)
      return;
  }
  run->onGpu([&](Gpu &gpu, Caller caller) -> Status {
    if (hasReturned && how.readsBuffers)
      GPURUNNER_TRY(gpu.waitAll(caller));
    else if (hasReturned && how.stream)
      GPURUNNER_TRY(gpu.returnToCallersStream(caller));
    // The caller may free its buffers, which would leave stale mappings.
    if (!options.ownsProcess)
      gpu.unregisterAll();
    return {};
  });
}

Status LoadedProgram::execute(const std::function<void()> &body,
                              const CallOptions &how) {
  auto begin = [&] {
    if (run->hasGpu())
      run->onGpu(
          [&](Gpu &gpu, Caller) { return gpu.useCallersStream(how.stream); });
    if (!run->hasFailed())
      body();
  };
  bool hasReturned = run->execute(std::ref(begin), options.ownsProcess);
  auto finish = [&] { end(hasReturned, how); };
  run->execute(std::ref(finish), options.ownsProcess);

  if (!hasReturned && !run->getStatus().failed()) {
    exitStatus = run->getExitStatus();
    if (!options.ownsProcess)
      run->fail({ExitStatus::Failed,
                 concat("the function called exit(", *exitStatus, ")")});
  }
  return run->getStatus();
}

void LoadedProgram::stopAfter(Failure &failure) {
  std::string text = formatFailure(failure, options.inputName);
  bool isLost =
      failure.isKernelFault &&
      driver->noteKernelFault(failure, text.substr(0, text.find('\n')));
  if (!run->stop(stopTimeout, isLost))
    failure.note("a task or a kernel of this call is still running, "
                 "and may use the buffers that it was given");
}

Status LoadedProgram::perform(const std::function<void()> &body,
                              CallOptions how) {
  GPURUNNER_TRY(run->getStatus());
  auto callersDevice = saveCallersDevice();
  GPURUNNER_TRY(callersDevice);
  Status status = execute(body, how);
  if (status.failed() && !options.ownsProcess)
    stopAfter(status.failure());
  return status;
}

bool LoadedProgram::start() {
  if (auto *constructors = std::exchange(options.start, nullptr))
    constructors();
  return !run->hasFailed();
}

Status LoadedProgram::call(WordsFunction function, uint64_t *words,
                           CallOptions how) {
  return perform(
      [&] {
        if (start())
          function(words);
        if (options.ownsProcess && !run->hasFailed())
          options.finish();
      },
      how);
}
