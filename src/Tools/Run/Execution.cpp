// Binds the inputs, calls the entry point, and reads back the results.

#include "Tools/Run/Execution.h"
#include "Support/Files.h"
#include "Support/Guard.h"
#include "contracts/SanitizerAbi.h"
#include "core/FastGuard.h"

using namespace gpurunner;

static JitOptions getJitOptions(const RunOptions &run, const Source &source) {
  JitOptions options = static_cast<const JitOptions &>(run);
  options.ownsProcess = true;
  options.isOneOfMany = run.warmDevices != nullptr;
  if (!run.isQuiet)
    options.diagnose = makePrintingSink(source);
  for (Interceptor *interceptor : run.interceptors)
    if (KernelTraits *traits = interceptor->getKernelTraits())
      options.kernelTraits = traits;
  return options;
}

Execution::Execution(const Source &source, RunOptions options, Cache &cache,
                     StageLog &log)
    : options(std::move(options)), log(log),
      program(source, getJitOptions(this->options, source), cache, log) {}

Status Execution::bindInputs() {
  Status status =
      options.validate ? options.validate(getSignature()) : Status();
  Result<EntryCall> bound =
      status.failed() ? status.failure()
                      : EntryCall::create(getSignature(), options.inputs);
  if (bound.failed())
    return bound.failure().locate(getEntrySite());
  call = std::move(*bound);
  return {};
}

Status Execution::prepare() {
  GPURUNNER_TRY(program.compile());
  if (!options.objectFile.empty())
    GPURUNNER_TRY(
        writeFile(options.objectFile, program.getCompiled().host.object));
  GPURUNNER_TRY(bindInputs());
  if (options.compile.hasGuardedEntry && !FastGuard::passes(call->getBuffers()))
    GPURUNNER_TRY(program.recompileForAnyArguments());
  return program.link();
}

static void fetchFromDevice(const Buffer &to, const Buffer &from) {
  gpurunnerCopy(noToken, &to, &from);
  gpurunnerWaitAll();
}

Result<NamedValues> Execution::run() {
  auto addInterceptors = [&](std::unique_ptr<Device> device,
                             const DeviceDescription &description) {
    for (Interceptor *interceptor : options.interceptors) {
      interceptor->setDevice(description);
      device = interceptDevice(std::move(device), *interceptor);
    }
    return device;
  };
  GPURUNNER_TRY(program.load(addInterceptors));

  auto timer = log.time(Stage::Run);
  const Signature &signature = getSignature();
  LoadedProgram &loaded = *program.getLoaded();
  // A kernel may reach an argument through a tensor map alone.
  if (options.compile.kernels.sanitize)
    GPURUNNER_TRY(loaded.perform([&] {
      for (const Buffer &buffer : call->getBuffers())
        gpurunnerSanitizeDeclare(&buffer, int(sanitizer::Storage::Foreign),
                                 /*site=*/0);
    }));
  auto isMemRef = std::mem_fn(&ValueType::isMemRef);
  GPURUNNER_TRY(program.call(
      call->getWords(),
      {.readsBuffers = llvm::any_of(signature.arguments, isMemRef) ||
                       llvm::any_of(signature.results, isMemRef)}));
  Result<NamedValues> values = NamedValues();
  if (loaded.getExitStatus())
    return values;
  // A result may be in the device's memory, or point nowhere.
  GPURUNNER_TRY(loaded.perform(
      [&] {
        Run::setSite(signature.site);
        values = call->finish(program.getDevice() ? fetchFromDevice : nullptr);
      },
      {.readsBuffers = false}));
  isReturned = true;
  return values;
}

int Execution::getExitStatus() const {
  LoadedProgram *loaded = program.getLoaded();
  return loaded ? loaded->getExitStatus().value_or(0) : 0;
}

bool Execution::isProcessReusable() const {
  LoadedProgram *loaded = program.getLoaded();
  return !hasCompilerCrashed() && (!loaded || loaded->canBeDestroyed());
}

void Execution::retainDevice() {
  if (options.warmDevices && program.getDevice())
    options.warmDevices->retain(*program.getDevice(), options.device);
}
