// Compiles, links and loads a program, overlapping with driver startup.

#include "Jit/JitProgram.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace gpurunner;

bool JitOptions::hasOwnLibraries() const {
  return llvm::any_of(sharedLibraries, [](const std::string &path) {
    return !path.empty() && !HostSymbols::isStockLibrary(path);
  });
}

JitProgram::~JitProgram() {
  if (!code->linked.canBeDestroyed())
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
    if (options.kernelTraits) {
      GPURUNNER_LET(found, build->findKernelTraits());
      *options.kernelTraits = std::move(found);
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
  GPURUNNER_TRY(
      code->linked.link(code->program, source, options.sharedLibraries));
  entry = code->linked.find(HostCode::entrySymbol);
  return {};
}

const ChosenDevice *JitProgram::getDevice() {
  return start && !start->waitForDriver().failed() ? *start->waitForDriver()
                                                   : nullptr;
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
  const KernelOptions &kernels = options.compile.kernels;
  GPURUNNER_TRY(
      code->linked.load(found, std::move(device),
                        {.inputName = source.getName().str(),
                         .ownsProcess = options.ownsProcess,
                         .sanitize = kernels.sanitize,
                         .scheduleSeed = options.scheduleSeed,
                         .syncLaunches = options.syncLaunches,
                         .cudaPath = kernels.nvptx.cudaPath,
                         .run = {.output = options.output,
                                 .reclaimsHostMemory = options.isOneOfMany}}));
  teardown = {};
  if (getLoaded()->isHalfSanitized())
    options.diagnose(noteHalfSanitized());
  return {};
}
