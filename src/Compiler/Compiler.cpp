// The compiler driver: parses, splits host from device code, and compiles the
// host code. Each stage is timed and runs under crash recovery.

#include "Compiler/Compiler.h"
#include "Codegen/InstructionSites.h"
#include "Compiler/Entry.h"
#include "Compiler/Frontend/Parser.h"
#include "Compiler/Images.h"
#include "Compiler/Input.h"
#include "Compiler/Pipelines.h"
#include "Compiler/SelfContained.h"
#include "IR/Sites.h"
#include "LLVMTransforms/HostModule.h"
#include "LLVMTransforms/Passes.h"
#include "Support/Guard.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace gpurunner;

namespace {
class CompilerImpl : public Compiler {
public:
  CompilerImpl(const Source &source, const CompileOptions &options,
               Cache &cache, StageLog &log)
      : source(source), options(options), cache(cache), log(log) {}

  Result<DeviceUse> prepare() override {
    GPURUNNER_TRY(runGuarded([&] { return parseAndPrepare(); }));
    return deviceUse;
  }
  std::set<std::string> findSelfContainedKernels() const override;
  Status compileHost() override {
    return runGuarded([&] { return findOrEmitHost(); });
  }
  Result<CompiledProgram> compileKernels(const Platform &platform,
                                         std::string_view files) override {
    GPURUNNER_TRY(addImages(program, {*host, deviceCode, launches, deviceUse},
                            {platform, files, options, cache, log, runner}));
    return program;
  }
  const std::vector<gpurunner::Diagnostic> &getWarnings() const override {
    return program.warnings;
  }

private:
  Status parseAndPrepare();
  void splitDeviceCode();
  Status findOrEmitHost();
  Status lowerAndEmitHost();
  Status runPipeline(Stage stage, function_ref<void(OpPassManager &)> populate);
  Status dumpHost(Stage stage);
  const Source &source;
  const CompileOptions &options;
  Cache &cache;
  StageLog &log;

  PassRunner runner{options.debug};
  std::unique_ptr<MLIRContext> context;
  OwningOpRef<ModuleOp> host;
  /// Empty if all public functions are compiled.
  std::string entry;
  /// The GPU modules and binaries, taken out of the host's module.
  std::vector<OwningOpRef<Operation *>> deviceCode;
  std::vector<KnownLaunch> launches;
  DeviceUse deviceUse = DeviceUse::None;
  CompiledProgram program;
};
} // namespace

Status CompilerImpl::dumpHost(Stage stage) {
  return log.record(stage, "", "mlir",
                    [&](raw_ostream &out) { host->print(out); });
}

Status CompilerImpl::runPipeline(Stage stage,
                                 function_ref<void(OpPassManager &)> populate) {
  {
    auto timer = log.time(stage);
    DiagnosticCollector diagnostics(context.get(), program.sites,
                                    program.warnings);
    GPURUNNER_TRY(
        diagnostics.check(runner.run(getName(stage), *host, populate)));
  }
  return dumpHost(stage);
}

Status CompilerImpl::parseAndPrepare() {
  {
    auto timer = log.time(Stage::Parse);
    context = createContext();
    prepareContext(*context, source, options.input);
    GPURUNNER_LET(unit, parse(source, *context, program.warnings));
    host = std::move(unit.module);
    program.sites = std::move(unit.sites);
  }
  GPURUNNER_TRY(dumpHost(Stage::Parse));

  {
    auto timer = log.time(Stage::Prepare);
    GPURUNNER_TRY(
        lowerInput(*host, options, runner, program.sites, program.warnings));
  }
  if (!options.entry.empty()) {
    DiagnosticCollector diagnostics(context.get(), program.sites,
                                    program.warnings);
    FailureOr<Signature> chosen = chooseEntry(*host, options);
    GPURUNNER_TRY(diagnostics.check(chosen));
    entry = chosen->symbol;
    program.host.signature = std::move(*chosen);
  }
  GPURUNNER_TRY(runPipeline(Stage::Prepare, [&](OpPassManager &passes) {
    populatePreparePipeline(passes, entry, options.isPackaged);
  }));

  splitDeviceCode();
  return {};
}

/// Runs the analyses that need both host and device code, then moves the device
/// code out of the host module.
void CompilerImpl::splitDeviceCode() {
  // Number the host's sites first, so that editing a kernel cannot renumber
  // them.
  Block *body = host->getBody();
  SmallVector<Operation *> deviceOps =
      llvm::filter_to_vector(llvm::make_pointer_range(*body),
                             llvm::IsaPred<gpu::GPUModuleOp, gpu::BinaryOp>);
  for (Operation *op : deviceOps)
    op->moveBefore(body, body->end());
  program.sites = numberSites(*host, [&](Operation *op) {
    return program.site(getSiteId(op->getLoc()));
  });
  launches = findLaunches(*host);
  deviceUse = findDeviceUse(*host, entry);
  if (Operation *main = host->lookupSymbol(entry))
    program.host.signature.site = getSiteId(main->getLoc());
  if (options.isPackaged) {
    DiagnosticCollector diagnostics(context.get(), program.sites,
                                    program.warnings);
    program.host.exports = entry.empty() ? listExports(*host)
                                         : std::vector{program.host.signature};
  }
  for (Operation *op : deviceOps) {
    op->remove();
    deviceCode.emplace_back(op);
  }
}

std::set<std::string> CompilerImpl::findSelfContainedKernels() const {
  std::set<std::string> names;
  for (const OwningOpRef<Operation *> &code : deviceCode)
    if (auto module = dyn_cast<gpu::GPUModuleOp>(*code))
      for (auto kernel : module.getOps<gpu::GPUFuncOp>())
        if (kernel.isKernel() && isSelfContained(kernel))
          names.insert((module.getName() + "::" + kernel.getName()).str());
  return names;
}

/// Host code is cached separately, so editing a kernel does not recompile it.
Status CompilerImpl::findOrEmitHost() {
  if (log.wantsOutput())
    return lowerAndEmitHost();
  std::string text = printForKey(*host);
  std::string settings =
      serialize(options, describeHostProcessor(), program.host.signature);
  BlobCache::Key key = {"host", getBuildId(), settings, text};
  if (std::optional<HostCode> cached = cache.findValue<HostCode>(key)) {
    log.remark("host: reused");
    program.host = std::move(*cached);
    return {};
  }
  size_t numWarnings = program.warnings.size();
  GPURUNNER_TRY(lowerAndEmitHost());
  if (program.warnings.size() == numWarnings)
    cache.store(key, serialize(program.host));
  return {};
}

Status CompilerImpl::lowerAndEmitHost() {
  GPURUNNER_TRY(runPipeline(Stage::LowerHost, [&](OpPassManager &passes) {
    populateHostPipeline(passes, *host, options.kernels.sanitize);
  }));

  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  ErrorCollector errors(*llvmContext);
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
  {
    auto timer = log.time(Stage::HostLLVM);
    DiagnosticCollector diagnostics(context.get(), program.sites,
                                    program.warnings);
    machine = createHostMachine(options.optLevel, options.kernels.processor,
                                options.hostFeatures);
    module = translate(*host, *llvmContext, *machine);
    GPURUNNER_TRY(diagnostics.check(success(module != nullptr)));
    const Target noTarget;
    DeviceImage noImage;
    PassContext passes{*machine, options.kernels, noTarget, noImage};
    // To the escape analysis, the checks would look like captures.
    if (options.kernels.sanitize)
      GPURUNNER_TRY(passes.run(*module, "hoist-allocas,instrument-accesses"));
    program.host.imports = listImports(*module);
    GPURUNNER_TRY(finishHostModule(
        *module, passes, options.isPackaged ? "" : entry,
        !program.host.signature.results.empty(), options.optLevel));
  }
  GPURUNNER_TRY(log.record(Stage::HostLLVM, "", "ll",
                           [&](raw_ostream &out) { out << *module; }));
  {
    auto timer = log.time(Stage::HostObject);
    InstructionSites culprits(*module);
    auto emit = [&] {
      program.host.object =
          options.isPackaged
              ? emitBitcode(*module, *machine)
              : emitCode(*module, *machine, llvm::CodeGenFileType::ObjectFile);
      return Status();
    };
    GPURUNNER_TRY(runGuarded(emit, [&](StringRef reason) {
      // A fatal error leaves these inconsistent, so destroying them is unsafe.
      llvm::BuryPointer(std::move(module));
      llvm::BuryPointer(std::move(llvmContext));
      return culprits.explain(reason, "this processor", program.sites);
    }));
    GPURUNNER_TRY(errors.check(program.sites));
  }
  return log.record(Stage::HostObject, "", "o",
                    [&](raw_ostream &out) { out << program.host.object; });
}

std::unique_ptr<Compiler> Compiler::create(const Source &source,
                                           const CompileOptions &options,
                                           Cache &cache, StageLog &log) {
  return std::make_unique<CompilerImpl>(source, options, cache, log);
}
