// gpurunner-opt: `mlir-opt` with a flag for each of the runner's own steps.

#include "Backends/CPU/CPULowering.h"
#include "Frontend/Parser.h"
#include "Input/Steps.h"
#include "Lowering/LaunchFacts.h"
#include "Lowering/Passes.h"
#include "Lowering/RunTimeChecks.h"
#include "Sanitizer/Passes.h"
#include "Target/Targets.h"

#include "mlir/IR/Builders.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;
using namespace gpurunner;

static void registerStep(StringRef name, const Step &step) {
  registerPass([=] { return createStepPass(name, step); });
}

/// Leaves the table of messages on the module, for tests to see.
static LogicalResult expandAndListMessages(ModuleOp module) {
  std::vector<DeviceMessage> messages;
  LogicalResult result = expandMessages(module, messages);
  SmallVector<StringRef> texts;
  for (const DeviceMessage &message : messages)
    texts.push_back(message.text);
  module->setAttr("test.messages", Builder(module).getStrArrayAttr(texts));
  return result;
}

int main(int argc, char **argv) {
  llvm::cl::opt<std::string> entry("entry", llvm::cl::init("main"),
                                   llvm::cl::desc("The entry point"));
  llvm::cl::opt<std::string> targetName(
      "gpu-target", llvm::cl::init("sm_80"),
      llvm::cl::desc("For the steps on kernels"));
  auto registerTargetStep = [&](StringRef name, auto *step) {
    registerStep(name, [&targetName, step](ModuleOp module) -> LogicalResult {
      Result<Target> target = findTarget(targetName);
      if (target.failed())
        return module.emitError(target.failure().error.text);
      return step(module, *target);
    });
  };

  registerStep("expand-tensor-ops", expandTensorOps);
  registerStep("insert-copies", insertCopies);
  registerStep("free-buffers", [](ModuleOp module) {
    auto isOurs = [](Operation *op) { return !op->hasAttr("given"); };
    freeBuffers(module, {isOurs});
    return success();
  });
  registerStep("expand-softmax", expandSoftmax);
  registerStep("map-to-gpu", [](ModuleOp module) {
    markBufferOps(module);
    return mapToGpu(module, {});
  });
  registerStep("place-kernel-buffers", placeKernelBuffers);

  registerStep("import-helpers", [](ModuleOp module) {
    importHelpers(module);
    return success();
  });
  registerStep("avoid-library-names", [&](ModuleOp module) {
    return avoidLibraryNames(module, entry);
  });
  registerStep("prepare-launches", prepareLaunches);
  registerStep("thaw-written-constants", thawWrittenConstants);
  registerStep("widen-vector-arguments", widenVectorArguments);
  registerStep("pass-host-globals", passHostGlobals);
  registerStep("drop-unreachable",
               [&](ModuleOp module) { return dropUnreachable(module, entry); });
  registerStep("fold-launch-sizes", foldLaunchSizes);
  registerStep("infer-block-sizes", inferBlockSizes);
  registerStep("mark-written-buffers", markWrittenBuffers);

  registerStep("mark-reusable-allocas", markReusableAllocas);
  registerStep("infer-launch-facts", inferLaunchFacts);
  registerStep("fp-contract", [](ModuleOp module) {
    return relaxFloats(module, /*isFast=*/false);
  });
  registerStep("fast-math", [](ModuleOp module) {
    return relaxFloats(module, /*isFast=*/true);
  });

  registerStep("sanitizer-keep-loads", sanitizer::keepLoads);
  for (auto [name, step] :
       {std::pair{"sanitizer-check-views", &sanitizer::checkViews},
        {"sanitizer-check-accesses", &sanitizer::checkAccesses},
        {"sanitizer-track-buffers", &sanitizer::trackBuffers}})
    registerStep(name, [step](ModuleOp module) { return step(module, {}); });

  registerStep("check-allocations",
               [](ModuleOp module) { return checkAllocations(module, {}); });
  registerStep("check-arrivals", [](ModuleOp module) {
    std::vector<DeviceMessage> messages;
    return checkArrivals(module, {&messages}, /*doubtsUniform=*/false);
  });

  registerStep("place-waits", placeWaits);
  registerStep("lower-host-asserts", lowerHostAsserts);
  registerStep("lower-host-gpu-ops", lowerHostGpuOps);

  registerTargetStep("check-against-target", checkAgainstTarget);
  registerStep("lower-kernel-functions", lowerKernelFunctions);
  registerStep("expand-messages", expandAndListMessages);
  registerTargetStep("expand-warp-regions", expandWarpRegions);
  registerTargetStep("expand-subgroup-ops", expandSubgroupOps);

  registerTargetStep("cpu-expand-matrix-ops", cpu::expandMatrixOps);
  registerTargetStep("cpu-expand-tensor-core-ops", cpu::expandTensorCoreOps);
  registerTargetStep("cpu-expand-nvvm-ops", cpu::expandNVVMOps);
  registerStep("cpu-track-async-copies", cpu::trackAsyncCopies);
  registerStep("cpu-lower-to-hooks", cpu::lowerToHooks);

  registerStep("number-memory-spaces", numberMemorySpaces);
  registerStep("hoist-reusable-allocas", hoistReusableAllocas);
  registerStep("expand-gathers", expandGathers);
  registerStep("expand-narrow-bitcasts", expandNarrowBitcasts);
  registerStep("expand-vector-ops", expandVectorOps);
  registerStep("expand-vector-accesses", expandVectorAccesses);
  registerStep("expand-odd-ops", expandOddOps);
  registerStep("expand-atomics", expandAtomics);
  registerStep("expand-small-floats", expandSmallFloats);
  registerStep("expand-math-to-libm", expandMathToLibm);
  registerStep("convert-to-llvm", [](ModuleOp module) {
    return convertToLLVM(module, {theHost});
  });

  DialectRegistry registry;
  registerDialects(registry);
  registerInterfaces(registry);
  return asMainReturnCode(
      MlirOptMain(argc, argv, "The runner's own rewrites\n", registry));
}
