// gpurunner-opt: `mlir-opt` with the runner's own passes and pipelines. With
// `--passes=`, it takes LLVM IR instead.

#include "Compiler/Backends.h"
#include "Compiler/Frontend/Parser.h"
#include "Compiler/Input.h"
#include "Compiler/Pipelines.h"
#include "IR/Pass.h"
#include "LLVMOpt.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// Applies mlir-opt's pass manager options to a nested pipeline.
struct CommandLineRunner : PassRunner {
  CommandLineRunner() : PassRunner({.verifiesEach = true}) {}
  void enablePrinting(StringRef, PassManager &passes) override {
    (void)applyPassManagerCLOptions(passes);
  }
};

/// Wraps a pipeline as a pass, because its contents depend on the module.
struct Pipeline : PassWrapper<Pipeline, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Pipeline)
  using Body = LogicalResult (Pipeline::*)(ModuleOp);

  Pipeline(StringRef name, StringRef description, Body body)
      : name(name), description(description), body(body) {}
  Pipeline(const Pipeline &other)
      : PassWrapper(other), name(other.name), description(other.description),
        body(other.body) {}

  StringRef getArgument() const override { return name; }
  StringRef getDescription() const override { return description; }
  void runOnOperation() override {
    if (failed((this->*body)(getOperation())))
      signalPassFailure();
  }

  LogicalResult lowerInput(ModuleOp module) {
    addInterfaces(getContext());
    return lowerTensors(module, {.entry = entry, .input = {.mapsToGpu = maps}},
                        runner);
  }
  LogicalResult prepare(ModuleOp module) {
    return runner.run(name, module, [&](OpPassManager &passes) {
      populatePreparePipeline(passes, entry, CompileOptions());
    });
  }
  LogicalResult lowerHost(ModuleOp module) {
    for (auto kernels :
         llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>()))
      kernels.erase();
    return runner.run(name, module, [&](OpPassManager &passes) {
      populateHostPipeline(passes, module, sanitize);
    });
  }
  LogicalResult lowerKernels(ModuleOp module) {
    auto all = module.getOps<gpu::GPUModuleOp>();
    if (all.empty())
      return module.emitError("there is no gpu.module");
    OwningOpRef<gpu::GPUModuleOp> first = *all.begin();
    first.get()->remove();
    module.getBodyRegion().takeBody(first->getBodyRegion());
    const Target &chosen = orDefault(target);
    auto backend = createBackend({chosen.kind, chosen}, {.sanitize = sanitize});
    return runner.run(name, module, [&](OpPassManager &passes) {
      backend->populateLowering(passes, module);
    });
  }

  StringRef name, description;
  Body body;
  CommandLineRunner runner;
  Option<std::string> entry{*this, "entry", llvm::cl::desc("As -e"),
                            llvm::cl::init("main")};
  Option<Target> target{*this, "target", llvm::cl::desc("As --target")};
  Option<bool> sanitize{*this, "sanitize", llvm::cl::desc("As --sanitize")};
  Option<bool> maps{*this, "map-to-gpu", llvm::cl::desc("As --map-to-gpu")};
};
} // namespace

static void registerPipelines() {
  auto add = [](StringRef name, Pipeline::Body body, StringRef description) {
    registerPass(
        [=] { return std::make_unique<Pipeline>(name, description, body); });
  };
  add("input-pipeline", &Pipeline::lowerInput,
      "Bring tensors, sparse or dense, down to buffers");
  add("prepare-pipeline", &Pipeline::prepare,
      "Outline the kernels, and infer what their launches guarantee");
  add("host-pipeline", &Pipeline::lowerHost,
      "Drop the GPU modules, and lower the rest to the LLVM dialect");
  add("kernel-pipeline", &Pipeline::lowerKernels,
      "Keep only the first GPU module, and lower it for the target");
}

int main(int argc, char **argv) {
  if (llvm::any_of(ArrayRef(argv, argc), [](StringRef word) {
        return word.starts_with("--passes=");
      }))
    return runLLVMOpt(argc, argv);
  registerPasses();
  registerPipelines();
  DialectRegistry registry;
  registerDialects(registry);
  registerInterfaces(registry);
  return asMainReturnCode(
      MlirOptMain(argc, argv, "The passes of mlir-gpu-runner\n", registry));
}
