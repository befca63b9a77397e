// Compiles and links while the driver starts, and then runs.

#include "Jit/Execution.h"
#include "Support/Files.h"
#include "Support/Guard.h"
#include "Target/Targets.h"

#include <bit>
#include <cinttypes>

using namespace gpurunner;

bool RunOptions::hasOwnLibraries() const {
  return llvm::any_of(sharedLibraries, [](const std::string &path) {
    return !path.empty() && !HostSymbols::isStockLibrary(path);
  });
}

Status Execution::build() {
  Build builder(source, options.compile, cache, log);
  auto finish = [&]() -> Result<CompiledProgram> {
    GPURUNNER_LET(use, builder.getDeviceUse());
    // A library or a later run may make streams that the program does not show.
    bool isOpenEnded = options.hasOwnLibraries() || options.keeper;
    // A device that was asked for by name has to be there, used or not.
    if (use != DeviceUse::None || options.device.driver)
      device.emplace(options.device,
                     isOpenEnded ? DeviceUse::SeveralStreams : use,
                     DriverOptions{&cache, linkObject});
    for (Tap *tap : options.taps) {
      if (std::set<std::string> *kernels = tap->getSelfContainedKernels()) {
        GPURUNNER_LET(found, builder.findSelfContainedKernels());
        *kernels = std::move(found);
      }
    }
    return builder.finish([&]() -> Result<Platform> {
      auto timer = log.time(Stage::Device);
      GPURUNNER_LET(chosen, device->waitForDriver());
      if (!chosen->note.empty())
        tell(Severity::Note, chosen->note);
      return chosen->platform;
    });
  };

  Result<CompiledProgram> built = finish();
  for (const Diagnostic &warning :
       built.failed() ? builder.getWarnings() : built->warnings)
    print(llvm::errs(), warning, &source);
  GPURUNNER_TRY(built);
  program = std::move(*built);
  return options.objectFile.empty()
             ? Status()
             : writeFile(options.objectFile, program.host.object);
}

Status Execution::link() {
  auto timer = log.time(Stage::Link);
  for (const std::string &path : options.sharedLibraries) {
    Status status = symbols.addLibrary(path);
    isLibraryMissing = status.failed();
    GPURUNNER_TRY(status);
  }
  auto resolve = [&](const std::string &name) -> Result<void *> {
    if (void *address = symbols.find(name))
      return address;
    auto import = std::ranges::find(program.host.imports, name, &Import::name);
    return HostSymbols::reportMissing(name).locate(
        import == program.host.imports.end() ? Site()
                                             : program.site(import->firstUse));
  };
  GPURUNNER_LET(linked, linkObject(program.host.object, resolve));
  host = std::move(linked);
  // ORC links an object when it is first asked for a symbol.
  GPURUNNER_TRY(host->find(HostCode::entrySymbol));
  return {};
}

/// Returns null if there is to be none. `opened` is null without a device.
Sanitizer *Execution::startSanitizer(const Device *opened) {
  if (!options.compile.kernels.sanitize)
    return nullptr;
  sanitizer.emplace(program, !opened || opened->sharesHostMemory());
  if (!sanitizer->seesKernels)
    tell(Severity::Note,
         "on this device, --sanitize checks only bounds and alignment; races, "
         "divergence, uninitialized reads and the use of freed or device-only "
         "memory need --device cpu");
  return &*sanitizer;
}

Result<std::unique_ptr<Gpu>> Execution::loadKernels() {
  if (!device) {
    startSanitizer(nullptr);
    return nullptr;
  }
  {
    auto timer = log.time(Stage::Device);
    GPURUNNER_TRY(device->waitForDevice());
  }
  auto timer = log.time(Stage::Load);
  ChosenDevice &chosen = **device->waitForDriver();
  Device *opened = *device->waitForDevice();
  for (Tap *tap : options.taps) {
    GPURUNNER_LET(description, chosen.driver->describe(chosen.ordinal));
    GPURUNNER_LET(target, completeTarget(description.target));
    description.target = std::move(target);
    tap->setDevice(description);
    opened = tapped.emplace_back(tapDevice(*opened, *tap)).get();
  }
  auto gpu = std::make_unique<Gpu>(
      program, *chosen.driver, chosen.ordinal, *opened,
      Gpu::Options{source.getName().str(), options.syncLaunches,
                   startSanitizer(opened), options.compile.kernels.cudaPath});
  GPURUNNER_TRY(gpu->loadKernels());
  return gpu;
}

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

/// It is a part of the run, since a result may be in the device's memory.
Result<NamedValues> Execution::collectValues() {
  const Signature &signature = getSignature();
  auto isMemRef = std::mem_fn(&ValueType::isMemRef);
  if (running->hasGpu() && (llvm::any_of(signature.arguments, isMemRef) ||
                            llvm::any_of(signature.results, isMemRef)))
    gpurunnerWaitAll();
  if (running->hasFailed())
    return NamedValues();
  if (!running->hasGpu())
    return call->finish(nullptr);
  return call->finish([](const Buffer &to, const Buffer &from) {
    gpurunnerCopy(noToken, &to, &from);
    gpurunnerWaitAll();
  });
}

Status Execution::prepare() {
  GPURUNNER_TRY(build());
  GPURUNNER_TRY(bindInputs());
  return link();
}

Result<NamedValues> Execution::run() {
  GPURUNNER_LET(gpu, loadKernels());

  auto timer = log.time(Stage::Run);
  auto *entry = reinterpret_cast<void (*)(uint64_t *)>(
      *host->find(HostCode::entrySymbol));
  running.emplace(
      program, std::move(gpu),
      [this](const char *address) { return host->findSite(address); },
      sanitizer ? &*sanitizer : nullptr);
  if (options.keeper)
    running->reclaimHostMemory();
  Result<NamedValues> values = NamedValues();
  GPURUNNER_TRY(running->execute([&] {
    entry(call->getWords());
    Run::setSite(getSignature().site);
    values = collectValues();
    isReturned = !running->hasFailed();
  }));
  return values;
}

bool Execution::canBeDestroyed() const {
  return !hasCompilerCrashed() && (!running || running->canBeDestroyed());
}

void Execution::keepDevice() {
  if (options.keeper && device && !device->waitForDevice().failed())
    options.keeper->keep(**device->waitForDriver(), options.device);
}
