// The CPU backend: compiles each kernel to host code, as loops over a block's
// threads (ThreadLoops.cpp) or else as a coroutine per thread (Coroutines.cpp).

#include "Backends/CPU/CPUBackend.h"
#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/ThreadCode.h"
#include "Backends/Common/LLVMBackend.h"
#include "Backends/Common/Libraries.h"
#include "IR/Primitives.h"
#include "IR/SourceValue.h"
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
                  int(Wait::Lanes) == 1 && int(Wait::Converge) == 2,
              "DeviceLibrary.ll has copies");

namespace {
class CPUBackend : public LLVMBackend {
public:
  using LLVMBackend::LLVMBackend;

  mlir::Attribute getObjectTarget(mlir::MLIRContext &) override { return {}; }

private:
  bool runsOnHost() const override { return true; }
  void populateTargetLowering(mlir::OpPassManager &passes,
                              mlir::ModuleOp module) override {
    populateCPUPipeline(passes, module, target, options);
  }
  Result<std::unique_ptr<TargetMachine>> createMachine() override {
    return createHostMachine(options.optLevel, options.processor);
  }
  ArrayRef<LLVMPass> getPasses() const override { return getLLVMPasses(); }
  Status link(llvm::Module &module, PassContext &context) override;
  Status emit(llvm::Module &module, PassContext &context,
              const KernelJob &job) override;
};
} // namespace

/// Whether a kernel may leave `name` undefined: hooks, runtime calls, the heap
/// functions that GPUs have too, and the math that is lowered to libm.
static bool isProvided(StringRef name) {
  StringRef stem =
      name.ends_with("f") && name != "erf" ? name.drop_back() : name;
  return name.starts_with(hook::prefix) || (getCallFlags(name) & ForKernels) ||
         name == primitive::abort ||
         name.starts_with(SourceValue::symbolPrefix) ||
         is_contained({"malloc", "free", "acosh", "asinh", "atanh", "cbrt",
                       "erf", "erfc", "expm1", "log1p"},
                      stem);
}

Status CPUBackend::link(llvm::Module &module, PassContext &context) {
  DeviceImage &image = context.image;
  if (options.cpu.isTraced)
    GPURUNNER_TRY(context.run(module, "cpu-add-traced-kernels"));
  SmallVector<Function *> kernels = context.getKernels(module);
  // Simplifying shows which accesses are to private memory.
  if (options.sanitize)
    GPURUNNER_TRY(
        context.run(module, "module(function(instsimplify),instrument-accesses,"
                            "cpu-instrument-syncs)"));
  linkAssembly(module, deviceLibrary);
  if (GlobalVariable *size = module.getNamedGlobal("__cpu_subgroup_size"))
    size->setInitializer(
        ConstantInt::get(size->getValueType(), target.subgroupSize));
  GPURUNNER_TRY(checkAllDefined(module, image, isProvided));
  internalizeModule(module, [&](const GlobalValue &value) {
    return is_contained(kernels, &value);
  });
  GPURUNNER_TRY(
      context.run(module, "cpu-inline,cpu-track-accumulators,cpu-flatten,"
                          "cpu-place-workgroup-memory,cpu-yield-in-spin-loops,"
                          "cpu-relax-workgroup-atomics,cpu-build-blocks"));

  std::string problem;
  raw_string_ostream stream(problem);
  if (verifyModule(module, &stream))
    return Failure(ExitStatus::Rejected,
                   "internal error: the CPU's form of this kernel is broken: " +
                       problem);
  return {};
}

Status CPUBackend::emit(llvm::Module &module, PassContext &context,
                        const KernelJob &job) {
  auto timer = job.log.time(Stage::KernelCode);
  job.image.format = ImageFormat::Object;
  job.image.bytes =
      emitCode(module, context.machine, CodeGenFileType::ObjectFile);
  return job.recordImage(Stage::KernelCode, "o");
}

BackendInfo gpurunner::getCPUBackend() {
  return {.kind = DeviceKind::Cpu,
          .create = makeBackend<CPUBackend>,
          .registerPasses = registerGpuRunnerCPUPasses};
}
