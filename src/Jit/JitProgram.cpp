// Compiles, links and loads a program, overlapping with driver startup.

#include "Jit/JitProgram.h"
#include "Jit/Linker.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ThreadPool.h"

using namespace gpurunner;

bool JitOptions::hasOwnLibraries() const {
  return llvm::any_of(sharedLibraries, [](const std::string &path) {
    return !path.empty() && !HostSymbols::isStockLibrary(path);
  });
}

JitProgram::~JitProgram() {
  if (code->loaded && !code->loaded->canBeDestroyed())
    llvm::BuryPointer(std::move(code));
}

Status JitProgram::compile() {
  auto build = std::make_unique<Build>(source, options.compile, cache, log);
  auto finish = [&]() -> Result<CompiledProgram> {
    GPURUNNER_LET(use, build->getDeviceUse());
    // A user library or a later run may create streams that the IR does not
    // show.
    DeviceUse tuning = !options.ownsProcess ? DeviceUse::None
                       : options.hasOwnLibraries() || options.isOneOfMany
                           ? DeviceUse::SeveralStreams
                           : use;
    // An explicitly named device must exist, even if the program does not use
    // it.
    if (!start && (use != DeviceUse::None || options.device.driver))
      start.emplace(options.device, tuning, &cache);
    if (options.selfContainedKernels) {
      GPURUNNER_LET(found, build->findSelfContainedKernels());
      *options.selfContainedKernels = std::move(found);
    }
    return build->finish([&]() -> Result<Platform> {
      auto timer = log.time(Stage::Device);
      GPURUNNER_LET(device, start->waitForDriver());
      if (!device->note.empty())
        options.diagnose(
            {Severity::Note, {}, device->note, /*isAboutSource=*/false});
      return device->platform;
    });
  };

  Result<CompiledProgram> built = finish();
  llvm::for_each(built.failed() ? build->getWarnings() : built->warnings,
                 options.diagnose);
  GPURUNNER_TRY(built);
  code->program = std::move(*built);
  isNew = build->hasCompiled();
  // Freeing the IR takes a tenth as long as compiling it, and nothing waits for
  // that but the report of `--mlir-timing`.
  if (isNew && !options.compile.debug.showsPasses())
    teardown = std::async([own = std::move(build)]() mutable { own.reset(); });
  return {};
}

Status JitProgram::recompileForAnyArguments() {
  options.compile.hasGuardedEntry = false;
  llvm::SaveAndRestore<DiagnosticSink> quiet(options.diagnose,
                                             [](const Diagnostic &) {});
  return compile();
}

Status JitProgram::link() {
  auto timer = log.time(Stage::Link);
  for (const std::string &path : options.sharedLibraries) {
    Status status = code->symbols.addLibrary(path);
    isLibraryMissing = status.failed();
    GPURUNNER_TRY(status);
  }
  const CompiledProgram &program = code->program;
  GPURUNNER_TRY(code->symbols.addWeights(program, source));
  auto resolve = [&](const std::string &name) -> Result<void *> {
    if (void *address = code->symbols.find(name))
      return address;
    auto import = std::ranges::find(program.host.imports, name, &Import::name);
    return HostSymbols::reportMissing(name).locate(
        import == program.host.imports.end() ? Site()
                                             : program.site(import->firstUse));
  };
  GPURUNNER_LET(linked, linkObject(program.host.object, resolve));
  code->host = std::move(linked);
  // ORC links an object when it is first asked for a symbol.
  GPURUNNER_LET(address, code->host->find(HostCode::entrySymbol));
  entry = reinterpret_cast<WordsFunction>(address);
  return {};
}

const ChosenDevice *JitProgram::getDevice() {
  return start && !start->waitForDriver().failed() ? *start->waitForDriver()
                                                   : nullptr;
}

/// Loading is serial, but a driver can compile several images at once.
static void precompile(Device &device, llvm::ArrayRef<DeviceImage> images) {
  llvm::DenseMap<llvm::StringRef, const DeviceImage *> distinct;
  for (const DeviceImage &image : images)
    distinct.try_emplace(image.bytes, &image);
  if (distinct.size() < 2)
    return;
  llvm::DefaultThreadPool pool(llvm::optimal_concurrency(distinct.size()));
  for (const DeviceImage *image : llvm::make_second_range(distinct))
    pool.async([&, image] { device.precompile(*image); });
  pool.wait();
}

Status JitProgram::load(const DeviceWrapper &wrap) {
  std::unique_ptr<Device> device;
  FoundDevice found;
  if (start) {
    auto timer = log.time(Stage::Device);
    GPURUNNER_LET(opened, start->takeDevice());
    found = static_cast<const FoundDevice &>(*getDevice());
    if (isNew && !cache.getDirectory().empty())
      precompile(*opened, code->program.images);
    device =
        wrap ? wrap(std::move(opened), found.description) : std::move(opened);
  }
  auto timer = log.time(Stage::Load);
  LoadedObject &host = *code->host;
  auto find = [&](const char *name) {
    return reinterpret_cast<void (*)()>(*host.find(name));
  };
  const KernelOptions &kernels = options.compile.kernels;
  LoadOptions how{
      .inputName = source.getName().str(),
      .start = find(HostCode::startSymbol),
      .finish = find(HostCode::finishSymbol),
      .ownsProcess = options.ownsProcess,
      .sanitize = kernels.sanitize,
      .scheduleSeed = options.scheduleSeed,
      .syncLaunches = options.syncLaunches,
      .cudaPath = kernels.nvptx.cudaPath,
      .run = {.findSite = std::bind_front(&LoadedObject::findSite, &host),
              .output = options.output,
              .reclaimsHostMemory = options.isOneOfMany}};
  GPURUNNER_LET(loaded, LoadedProgram::load(code->program, found,
                                            std::move(device), how));
  code->loaded = std::move(loaded);
  teardown = {};
  if (code->loaded->isHalfSanitized())
    options.diagnose(
        {Severity::Note,
         {},
         "on this device, --sanitize checks only bounds, alignment, divisions "
         "and the host's copies; races, "
         "divergence, uninitialized reads and the use of freed or device-only "
         "memory need --device cpu",
         /*isAboutSource=*/false});
  return {};
}
