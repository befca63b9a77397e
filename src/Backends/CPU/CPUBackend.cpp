// Compiles each kernel one of two ways, to an object for this machine.

#include "Backends/CPU/CPUBackend.h"
#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/Flatten.h"
#include "Backends/CPU/ThreadCode.h"
#include "Backends/KernelModule.h"
#include "Backends/LLVMBackend.h"
#include "Backends/Libraries.h"
#include "Codegen/RuntimeCalls.h"
#include "Lowering/Primitives.h"
#include "Sanitizer/Passes.h"
#include "contracts/SanitizerAbi.h"
#include "loader/Symbols.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

static constexpr char deviceLibrary[] = {
#include "CPUDeviceLibrary.inc"
};
static_assert(LinearThreadId == 3 && DynamicBytes == 16 &&
                  int(Wait::Lanes) == 1 && int(Wait::Converge) == 2 &&
                  hook::scratchBytes == 256,
              "DeviceLibrary.ll has copies");

namespace {
class CPUBackend : public LLVMBackend {
public:
  using LLVMBackend::LLVMBackend;

  std::string fingerprintFiles() override {
    return LLVMBackend::fingerprintFiles() + describeHostProcessor();
  }
  mlir::Attribute getObjectTarget(mlir::MLIRContext &) override { return {}; }

private:
  bool runsOnHost() const override { return true; }
  void populateLowering(mlir::OpPassManager &passes, mlir::ModuleOp module,
                        std::vector<DeviceMessage> &messages) override {
    populateCPUPipeline(passes, module, target, messages, options.sanitize);
  }
  Result<std::unique_ptr<TargetMachine>> createMachine() override {
    return createHostMachine(options.optLevel, options.processor);
  }
  Status link(llvm::Module &module, TargetMachine &machine,
              ArrayRef<Function *> kernels, const KernelJob &job) override;
  Status emit(llvm::Module &module, TargetMachine &machine,
              const KernelJob &job) override;

  Constant *buildEntry(Function &kernel, const KernelInfo &info, StageLog &log);
};
} // namespace

/// What a GPU has too, and the math that lowering leaves to the C library.
static bool isProvided(StringRef name) {
  StringRef stem =
      name.ends_with("f") && name != "erf" ? name.drop_back() : name;
  return name.starts_with("__cpu_") || (getCallFlags(name) & ForKernels) ||
         name == primitive::abort ||
         is_contained({"malloc", "free", "acosh", "asinh", "atanh", "cbrt",
                       "erf", "erfc", "expm1", "log1p"},
                      stem);
}

/// Whether `kernel` calls a function that has to ask for its Thread.
static bool needsThreads(Function &kernel) {
  return any_of(findReachable(kernel), [](Constant *reached) {
    return isRuntimeFunction(reached, RuntimeCall::CpuThread);
  });
}

/// Returns the kernel's KernelEntry.
Constant *CPUBackend::buildEntry(Function &kernel, const KernelInfo &info,
                                 StageLog &log) {
  uint64_t workgroupBytes = placeWorkgroupMemory(kernel);
  yieldInSpinLoops(kernel, /*onPlainLoads=*/options.sanitize);
  relaxWorkgroupAtomics(kernel);

  BlockFunction loops;
  if (!options.alwaysUseCoroutines && !options.sanitize &&
      !needsThreads(kernel))
    loops = buildThreadLoops(kernel, info.requiredBlock, target);
  Function *function = loops.function ? loops.function : buildCoroutine(kernel);
  function->addFnAttr(Attribute::NullPointerIsValid);
  function->addFnAttr("probe-stack", "inline-asm");
  if (!info.isGuarded)
    log.remark(concat("kernel ", info.name, " runs as ",
                      loops.function ? "loops" : "coroutines"));

  IRBuilder<> types(kernel.getContext());
  Constant *null = ConstantPointerNull::get(types.getPtrTy());
  return ConstantStruct::getAnon(
      {loops.function ? function : null, loops.function ? null : function,
       types.getInt64(workgroupBytes), types.getInt64(loops.spillBytes),
       types.getInt64(target.subgroupSize)});
}

/// See gpurunnerSanitizeExpectPartialOrder().
static bool hasPartialOrder(Function &kernel, int64_t subgroupSize) {
  auto leavesOutLanes = [&](CallInst *sync) {
    auto *mask = dyn_cast<ConstantInt>(sync->getArgOperand(0));
    return !mask || mask->getValue().countr_one() < subgroupSize;
  };
  return any_of(findReachable(kernel), [&](Constant *reached) {
    auto *function = dyn_cast<Function>(reached);
    return function &&
           (isRuntimeFunction(function, RuntimeCall::SanitizeFence) ||
            any_of(findCalls(*function, primitive::syncLanes), leavesOutLanes));
  });
}

static void instrument(llvm::Module &module, TargetMachine &machine,
                       ArrayRef<Function *> kernels, int64_t subgroupSize) {
  // This shows which accesses are to private memory.
  runPasses(module, machine, "function(instsimplify)");
  sanitizer::instrumentAccesses(module);
  for (Function *kernel : kernels) {
    IRBuilder<> builder(&kernel->front().front());
    if (hasPartialOrder(*kernel, subgroupSize))
      createRuntimeCall(builder, RuntimeCall::SanitizeExpectPartialOrder);
  }
  for (Function &function : module) {
    for (CallInst *sync : findCalls(function, primitive::syncLanes)) {
      IRBuilder<> builder(sync);
      createMeet(builder, Wait::Sync)->setArgOperand(1, sync->getArgOperand(0));
      sync->eraseFromParent();
    }
  }
  // An access that a GPU would find aligned is to be so here.
  for (GlobalVariable &global : module.globals())
    if (global.getAddressSpace() == workgroupAddressSpace)
      global.setAlignment(std::max(global.getAlign().valueOrOne(), Align(16)));
}

Status CPUBackend::link(llvm::Module &module, TargetMachine &machine,
                        ArrayRef<Function *> kernels, const KernelJob &job) {
  DeviceImage &image = job.image;
  if (options.sanitize)
    instrument(module, machine, kernels, target.subgroupSize);
  linkAssembly(module, deviceLibrary);
  if (GlobalVariable *size = module.getNamedGlobal("__cpu_subgroup_size"))
    size->setInitializer(
        ConstantInt::get(size->getValueType(), target.subgroupSize));
  GPURUNNER_TRY(checkAllDefined(module, image, isProvided));
  internalizeModule(module, [&](const GlobalValue &value) {
    return is_contained(kernels, &value);
  });
  GPURUNNER_TRY(inlineIntoKernels(module, machine, kernels, image, target));

  for (auto [kernel, info] : zip_equal(kernels, image.kernels)) {
    Constant *entry = buildEntry(*kernel, info, job.log);
    auto *global = new GlobalVariable(
        module, entry->getType(), /*isConstant=*/true,
        GlobalValue::ExternalLinkage, entry, kernel->getName() + ".entry");
    info.symbol = global->getName();
    kernel->deleteBody();
  }
  // What is left has no more use for the hooks, nor for their restrictions.
  for (Function &function : module)
    if (!function.isIntrinsic())
      function.setNotConvergent();

  std::string problem;
  raw_string_ostream stream(problem);
  if (verifyModule(module, &stream))
    return Failure(ExitStatus::Rejected,
                   "internal error: the CPU's form of this kernel is broken: " +
                       problem);
  return {};
}

Status CPUBackend::emit(llvm::Module &module, TargetMachine &machine,
                        const KernelJob &job) {
  auto timer = job.log.time(Stage::KernelCode);
  job.image.format = ImageFormat::Object;
  job.image.bytes = emitCode(module, machine, CodeGenFileType::ObjectFile);
  return job.recordImage(Stage::KernelCode, "o");
}

std::unique_ptr<Backend>
gpurunner::createCPUBackend(const gpurunner::Target &target,
                            const KernelOptions &options) {
  return std::make_unique<CPUBackend>(target, options);
}
