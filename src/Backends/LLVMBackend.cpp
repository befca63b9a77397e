// Takes a module of kernels through the stages of an LLVM backend.

#include "Backends/LLVMBackend.h"
#include "Backends/Arithmetic.h"
#include "Backends/FastVersions.h"
#include "Backends/KernelModule.h"
#include "Backends/Libraries.h"
#include "Backends/LoadLoops.h"
#include "Cache/Cache.h"
#include "Codegen/InstructionSites.h"
#include "Frontend/Sites.h"
#include "Lowering/Passes.h"
#include "Lowering/Primitives.h"
#include "Sanitizer/Passes.h"
#include "Support/Guard.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace gpurunner;

std::string LLVMBackend::fingerprintFiles() {
  std::string digests;
  for (const std::string &path : options.bitcodeFiles)
    digests += hashFile(path);
  return digests;
}

static std::vector<KernelInfo> listKernels(ModuleOp module) {
  std::vector<KernelInfo> kernels;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (!function->hasAttr(kernelAttrName) || function.isExternal())
      continue;
    KernelInfo &kernel = kernels.emplace_back();
    kernel.name = kernel.symbol = function.getName();
    if (auto block =
            function->getAttrOfType<DenseI32ArrayAttr>(knownBlockAttrName))
      llvm::copy(block.asArrayRef(), kernel.requiredBlock.begin());
  }
  return kernels;
}

Status LLVMBackend::requireSubgroupSize(int64_t size) const {
  if (target.subgroupSize == size)
    return {};
  return Failure(ExitStatus::Unavailable,
                 concat("kernels for ", target.arch,
                        " cannot have subgroups of ", target.subgroupSize));
}

/// Takes `module` to the LLVM dialect, and lists its kernels in the image.
Status LLVMBackend::lower(ModuleOp module, const KernelJob &job) {
  auto timer = job.log.time(Stage::LowerKernels);
  DeviceImage &image = job.image;
  std::map<std::string, std::string> arithmetic = classifyArithmetic(module);
  PassManager passes(module.getContext());
  passes.enableVerifier(false);
  if (options.floatMode != FloatMode::Exact)
    addStep(passes, "relax-floats", [&](ModuleOp kernels) {
      return relaxFloats(kernels, options.floatMode == FloatMode::Fast);
    });
  if (options.sanitize)
    sanitizer::populatePipeline(passes, module,
                                {&image.messages, runsOnHost()});
  populateLowering(passes, module, image.messages);
  // Products of vectors have only now become multiplications and additions.
  // What else lowering has written relies on its order, and may just fuse.
  if (options.floatMode != FloatMode::Exact)
    addStep(passes, "contract-lowered-floats", [](ModuleOp kernels) {
      return relaxFloats(kernels, /*isFast=*/false);
    });
  GPURUNNER_TRY(job.diagnostics.check(passes.run(module)));
  image.kernels = listKernels(module);
  for (KernelInfo &kernel : image.kernels)
    kernel.arithmetic = arithmetic[kernel.name];
  return {};
}

Status LLVMBackend::compile(ModuleOp module, const KernelJob &job) {
  DeviceImage &image = job.image;
  image.optLevel = options.optLevel;
  GPURUNNER_LET(machine, createMachine());
  // The sanitizer is to see what the kernel does if they do not hold.
  Facts facts =
      options.optLevel && !options.sanitize ? readLaunchFacts(module) : Facts();
  GPURUNNER_TRY(lower(module, job));
  GPURUNNER_TRY(job.log.record(Stage::LowerKernels, image.name, "mlir",
                               [&](raw_ostream &out) { module.print(out); }));

  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> translated;
  {
    auto timer = job.log.time(Stage::KernelLLVM);
    translated = translate(module, *context, *machine);
    GPURUNNER_TRY(job.diagnostics.check(success(translated != nullptr)));
  }

  InstructionSites culprits(*translated);
  return runGuarded([&] { return generate(*translated, *machine, job, facts); },
                    [&](StringRef reason) {
                      // LLVM stopped halfway through changing these.
                      llvm::BuryPointer(std::move(translated));
                      llvm::BuryPointer(std::move(context));
                      return culprits.explain(reason, target.arch, image.sites);
                    });
}

/// Measures the kernels, and fails if they or their launches are too large.
static Status checkLimits(llvm::Module &module, const KernelJob &job) {
  for (KernelInfo &kernel : job.image.kernels) {
    llvm::Function &function = *module.getFunction(kernel.name);
    GPURUNNER_TRY(checkParameters(function, job.image));
    kernel.staticWorkgroupBytes = layOutWorkgroupMemory(function).bytes;
  }
  GPURUNNER_TRY(job.checkLaunches());
  for (const llvm::Function &function : module)
    GPURUNNER_TRY(checkPrivateMemory(function, job.image));
  return {};
}

static void addFastVersions(llvm::Module &module, DeviceImage &image,
                            const std::map<std::string, LaunchFacts> &facts) {
  for (KernelInfo kernel : std::vector(image.kernels)) {
    auto own = facts.find(kernel.name);
    if (own == facts.end())
      continue;
    if (llvm::Function *fast =
            applyLaunchFacts(*module.getFunction(kernel.name), own->second)) {
      kernel.isGuarded = true;
      kernel.symbol = fast->getName();
      image.kernels.push_back(std::move(kernel));
    }
  }
}

Status LLVMBackend::generate(llvm::Module &module, llvm::TargetMachine &machine,
                             const KernelJob &job, const Facts &facts) {
  DeviceImage &image = job.image;
  ErrorCollector errors(module.getContext());
  {
    auto timer = job.log.time(Stage::KernelLLVM);
    for_each(module, hoistAllocas);
    GPURUNNER_TRY(checkLimits(module, job));
    addFastVersions(module, image, facts);
    auto kernels =
        llvm::map_to_vector(image.kernels, [&](const KernelInfo &kernel) {
          return module.getFunction(kernel.symbol);
        });
    if (options.optLevel && !options.sanitize && !runsOnHost())
      for_each(llvm::make_pointee_range(kernels), unrollStridedLoops);
    for (const std::string &path : options.bitcodeFiles)
      GPURUNNER_TRY(linkAndInline(module, image, path));
    GPURUNNER_TRY(link(module, machine, kernels, job));
    GPURUNNER_TRY(errors.check(image.sites));
    optimize(module, machine, options.optLevel);
  }
  GPURUNNER_TRY(job.log.record(Stage::KernelLLVM, image.name, "ll",
                               [&](raw_ostream &out) { out << module; }));
  if (options.stopsAtBitcode) {
    image.format = ImageFormat::Bitcode;
    image.bytes = emitBitcode(module, machine);
    return job.recordImage(Stage::KernelBinary, "bc");
  }
  Status emitted = emit(module, machine, job);
  GPURUNNER_TRY(errors.check(image.sites));
  return emitted;
}
