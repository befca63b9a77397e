// Compiles each GPU module to a device image. Modules are cached separately, so
// an edit recompiles only the module that changed.

#include "Compiler/Images.h"
#include "Cache/Serialization.h"
#include "Compiler/Backends.h"
#include "Compiler/Binaries.h"
#include "Compiler/ModuleJob.h"
#include "IR/RegionSet.h"
#include "IR/Search.h"
#include "IR/Sites.h"
#include "IR/TargetAttr.h"
#include "IR/Types.h"
#include "Support/Guard.h"
#include "core/LaunchCheck.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BuryPointer.h"

#include <deque>
#include <map>

using namespace mlir;
using namespace gpurunner;

namespace {
/// A GPU module, which is compiled unless the cache has it.
struct PendingModule {
  ModuleJob job;
  /// The index in CompiledProgram::images.
  size_t index = 0;
  std::string key;
  bool isReused = false, hasGlobals = false;
};

class ImageBuilder {
public:
  ImageBuilder(CompiledProgram &program, const SplitProgram &split,
               const ImageSettings &settings)
      : program(program), split(split), settings(settings) {
    for (const KnownLaunch &launch : split.launches)
      launches[launch.module].push_back(launch);
  }

  Status run();

private:
  Site locate(Operation *op) const {
    return program.site(getSiteId(op->getLoc()));
  }
  Result<Platform> specialize(Operation *op);
  Status addImage(Operation *op);
  void addModule(gpu::GPUModuleOp original, std::unique_ptr<Backend> backend,
                 const Platform &platform);
  bool reuse(PendingModule &module);
  Status compileModules();
  Status checkLaunches(const DeviceImage &image);

  CompiledProgram &program;
  const SplitProgram &split;
  const ImageSettings &settings;
  /// By the name of their module.
  llvm::StringMap<std::vector<KnownLaunch>> launches;
  std::deque<PendingModule> modules;
  /// The target of the last of `modules`, and the attributes that describe it.
  Target lastTarget;
  DictionaryAttr targetAttrs;
  RegionSet bodies;
  /// For each distinct body, the text of its module.
  std::map<Region *, std::string> texts;
  /// By key, the images in `program` that an identical module can copy.
  llvm::StringMap<const DeviceImage *> finished;
  /// For each image, its backend's attribute for its target, or null.
  SmallVector<Attribute> objectTargets;
  bool hasNotedDefault = false;
};
} // namespace

std::string gpurunner::printForKey(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, OpPrintingFlags().printGenericOpForm());
  return text;
}

bool gpurunner::isGlobalState(Operation *op) {
  auto global = dyn_cast<memref::GlobalOp>(op);
  return global ? !isWorkgroupMemory(global.getType())
                : isa<LLVM::GlobalOp, LLVM::InlineAsmOp>(op);
}

Status ImageBuilder::checkLaunches(const DeviceImage &image) {
  for (const KnownLaunch &launch : launches.lookup(image.name)) {
    auto found =
        std::ranges::find(image.kernels, launch.kernel, &KernelInfo::name);
    if (found == image.kernels.end())
      return Failure(ExitStatus::Rejected,
                     concat("the kernel '", launch.kernel, "' has no body"),
                     program.site(launch.site));
    KernelInfo kernel = *found;
    if (!launch.isBlockKnown)
      kernel.requiredBlock = {};
    if (Status status = checkLaunch(launch.shape, kernel, image.limits);
        status.failed()) {
      if (status.failure().status == ExitStatus::Failed)
        status.failure().status = ExitStatus::Rejected;
      return status.failure().locate(program.site(launch.site));
    }
  }
  return {};
}

/// The platform for the targets that `op` declares, or else the top-level
/// module.
Result<Platform> ImageBuilder::specialize(Operation *op) {
  const Platform &platform = settings.platform;
  if (platform.origin == Platform::Origin::Option)
    return platform;
  Result<std::vector<Target>> declared = findDeclaredTargets(op);
  if (declared.failed())
    return declared.failure().locate(locate(op));
  if (!declared->empty() || op == split.host)
    return platform.specialize(*declared);
  GPURUNNER_LET(outer, specialize(split.host));
  if (isHost(outer.target.kind))
    outer.target = findImpliedTarget(op).value_or(outer.target);
  return std::move(outer);
}

Status ImageBuilder::addImage(Operation *op) {
  GPURUNNER_LET(own, specialize(op));
  std::unique_ptr<Backend> backend =
      createBackend(own, settings.options.kernels);
  std::tie(program.kind, program.arch) = std::pair(own.kind, own.target.arch);
  if (own.origin >= Platform::Origin::DefaultOfKind &&
      !std::exchange(hasNotedDefault, true))
    program.warnings.push_back(
        {Severity::Note,
         {},
         concat("found no GPU to ask, so compiling for ", own.target.arch,
                "; choose another with --target")});
  objectTargets.push_back(settings.log.wantsOutput() || isa<gpu::BinaryOp>(op)
                              ? backend->getObjectTarget(*op->getContext())
                              : Attribute());
  if (auto kernels = dyn_cast<gpu::GPUModuleOp>(op)) {
    addModule(kernels, std::move(backend), own);
    return {};
  }

  if (settings.options.kernels.sanitize)
    program.warnings.push_back({Severity::Warning, locate(op),
                                "these kernels are compiled already, so "
                                "--sanitize cannot check them"});
  GPURUNNER_LET(image,
                importBinary(cast<gpu::BinaryOp>(op), locate(op), own.target,
                             objectTargets.back(), split.launches));
  image.limits = own.target.limits;
  return checkLaunches(program.images.emplace_back(std::move(image)));
}

void ImageBuilder::addModule(gpu::GPUModuleOp original,
                             std::unique_ptr<Backend> backend,
                             const Platform &platform) {
  PendingModule &pending = modules.emplace_back();
  pending.index = program.images.size();
  program.images.emplace_back();

  // Drop the name and renumber the sites, so that the cache key does not depend
  // on the module's name, position or file.
  ModuleJob &job = pending.job;
  job.module = ModuleOp::create(original.getLoc());
  // Describing a target takes longer than all else that is done here.
  if (targetAttrs && lastTarget == platform.target) {
    job.module.get()->setAttrs(targetAttrs);
  } else {
    attachTarget(*job.module, platform.target);
    lastTarget = platform.target;
    targetAttrs = job.module.get()->getAttrDictionary();
  }
  job.module->getBodyRegion().takeBody(original.getBodyRegion());
  job.image.sites =
      numberSites(*job.module, [&](Operation *inner) { return locate(inner); });
  // Comparing is much faster than printing.
  std::string &text = texts[&bodies.intern(
      job.module->getBodyRegion(), job.module.get()->getAttrDictionary())];
  if (text.empty())
    text = printForKey(*job.module);
  job.text = text;
  pending.hasGlobals = !settings.options.kernels.bitcodeFiles.empty() ||
                       findOp(*job.module, isGlobalState);
  job.image.name = original.getName();
  job.image.limits = platform.target.limits;
  job.backend = std::move(backend);
  job.checkLaunches = std::bind_front(&ImageBuilder::checkLaunches, this);
  job.passes = &settings.passes;
  job.log = settings.log.fork();

  std::string how = serialize(platform.kind, settings.options.kernels,
                              settings.options.debug);
  if (!settings.options.kernels.lineInfoFile.empty())
    how += serialize(job.image.sites);
  pending.key = hashParts({getBuildId(), how, settings.files, job.text});
}

/// Takes the module's image from an identical module, or from the cache.
bool ImageBuilder::reuse(PendingModule &module) {
  if (module.isReused || module.job.outcome || settings.log.wantsOutput())
    return module.isReused;
  // An image, and the notes about the machine that came with it.
  using Entry = std::pair<DeviceImage, std::vector<gpurunner::Diagnostic>>;
  const DeviceImage *twin = finished.lookup(module.key);
  std::optional<Entry> cached =
      twin ? Entry(*twin, {})
           : settings.cache.findValue<Entry>({"kernels", module.key});
  if (!cached)
    return false;
  module.job.warnings = std::move(cached->second);
  DeviceImage own = std::exchange(module.job.image, std::move(cached->first));
  module.job.image.name = std::move(own.name);
  module.job.image.sites = std::move(own.sites);
  module.job.image.limits = own.limits;
  return module.isReused = true;
}

Status ImageBuilder::compileModules() {
  // Compile only the first of identical modules.
  SmallVector<ModuleJob *> missing;
  llvm::StringSet<> keys;
  for (PendingModule &module : modules)
    if (keys.insert(module.key).second && !reuse(module))
      missing.push_back(&module.job);
  if (missing.size() > 1 && !settings.options.debug.showsPasses())
    compileInParallel(missing);

  // Collect results in source order, so that diagnostics are deterministic.
  llvm::StringSet<> notes;
  for (PendingModule &module : modules) {
    ModuleJob &job = module.job;
    Status status = reuse(module) ? checkLaunches(job.image) : job.finish();
    settings.log.join(std::move(job.log));
    bool hasWarnings = false;
    for (const gpurunner::Diagnostic &warning : job.warnings) {
      hasWarnings |= warning.isAboutSource;
      if (warning.isAboutSource || notes.insert(warning.text).second)
        program.warnings.push_back(warning);
    }
    if (status.failed())
      return status.failure().locate(job.image.site(1));
    // Entries hold no places, so a module with warnings at some is not cached.
    if (!module.isReused && !hasWarnings)
      settings.cache.store({"kernels", module.key},
                           serialize(job.image, job.warnings));
    if (!hasWarnings)
      finished.try_emplace(module.key, &program.images[module.index]);
    program.images[module.index] = std::move(job.image);
    program.images[module.index].isStateless =
        !module.hasGlobals && program.images[module.index].messages.empty();
  }
  return {};
}

Status ImageBuilder::run() {
  program.kind = settings.platform.kind;
  program.arch = settings.platform.target.arch;
  for (const OwningOpRef<Operation *> &op : split.deviceCode) {
    Status status = runGuarded([&] { return addImage(*op); });
    if (status.failed())
      return status.failure().locate(locate(*op));
  }
  GPURUNNER_TRY(compileModules());
  size_t numReused = std::ranges::count_if(modules, &PendingModule::isReused);
  if (!split.deviceCode.empty())
    settings.log.remark(
        concat("GPU modules: ", split.deviceCode.size() - numReused,
               " compiled, ", numReused, " reused"));

  GPURUNNER_LET(whole, specialize(split.host));
  program.limits = whole.target.limits;
  return settings.log.record(Stage::Lowered, "", "mlir", [&](raw_ostream &out) {
    for (auto [image, objectTarget] : llvm::zip(program.images, objectTargets))
      if (objectTarget)
        exportBinary(split.host, image, objectTarget);
    if (split.use != DeviceUse::None)
      attachTarget(split.host, whole.target);
    split.host->print(out);
    out << '\n';
  });
}

Status gpurunner::addImages(CompiledProgram &program, const SplitProgram &split,
                            const ImageSettings &settings) {
  auto builder = std::make_unique<ImageBuilder>(program, split, settings);
  Status status = builder->run();
  if (hasCompilerCrashed())
    llvm::BuryPointer(std::move(builder));
  return status;
}
