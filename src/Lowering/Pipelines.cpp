// No pipeline canonicalizes. LLVM does the optimising, and upstream's patterns
// would drop waits that matter here, where a wait drains a token's stream.

#include "Lowering/Pipelines.h"
#include "Lowering/LaunchFacts.h"
#include "Lowering/RunTimeChecks.h"
#include "Lowering/Search.h"
#include "Sanitizer/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/AsyncToLLVM/AsyncToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Async/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace gpurunner;

bool gpurunner::usesDialect(Operation *root, StringRef name) {
  return findOp(root, [&](Operation *op) {
    return op->getName().getDialectNamespace() == name;
  });
}

void gpurunner::populatePreparePipeline(OpPassManager &passes,
                                        const std::string &entry,
                                        bool isPackaged) {
  addStep(passes, "avoid-library-names",
          [=](ModuleOp module) { return avoidLibraryNames(module, entry); });
  addStep(passes, "prepare-launches", prepareLaunches);
  passes.addPass(createGpuKernelOutliningPass());
  addStep(passes, "thaw-written-constants", thawWrittenConstants);
  addStep(passes, "widen-vector-arguments", widenVectorArguments);
  addStep(passes, "pass-host-globals", passHostGlobals);
  addStep(passes, "drop-unreachable",
          [=](ModuleOp module) { return dropUnreachable(module, entry); });
  addStep(passes, "fold-launch-sizes", foldLaunchSizes);
  addStep(passes, "mark-written-buffers", markWrittenBuffers);
  addStep(passes, "mark-reusable-allocas", markReusableAllocas);
  // Other programs may launch the kernels that are only written out.
  if (entry.empty() && !isPackaged)
    return;
  addStep(passes, "infer-block-sizes", inferBlockSizes);
  addStep(passes, "infer-launch-facts", inferLaunchFacts);
}

void gpurunner::populateCommonPipeline(OpPassManager &passes, ModuleOp module) {
  addStep(passes, "number-memory-spaces", numberMemorySpaces);
  addStep(passes, "hoist-reusable-allocas", hoistReusableAllocas);
  if (usesDialect(module, "linalg"))
    passes.addPass(createConvertLinalgToLoopsPass());
  if (usesDialect(module, "complex"))
    passes.addPass(createConvertComplexToStandardPass());
  passes.addPass(memref::createExpandOpsPass());
  addStep(passes, "expand-odd-ops", expandOddOps);
  addStep(passes, "expand-atomics", expandAtomics);
  passes.addPass(affine::createAffineExpandIndexOpsPass());
  passes.addPass(createLowerAffinePass());

  addStep(passes, "expand-gathers", expandGathers);
  addStep(passes, "expand-narrow-bitcasts", expandNarrowBitcasts);
  addStep(passes, "expand-vector-ops", expandVectorOps);
  addStep(passes, "expand-vector-accesses", expandVectorAccesses);
  passes.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  addStep(passes, "expand-small-floats", expandSmallFloats);
  if (usesDialect(module, "math")) {
    passes.addPass(math::createMathExpandOpsPass({.opMnemonics = {"clampf"}}));
    passes.addPass(createConvertMathToFuncs());
  }
  passes.addPass(
      createConvertVectorToLLVMPass({.force32BitVectorIndices = false}));
  passes.addPass(createSCFToControlFlowPass());
}

static void populateAllocationChecks(OpPassManager &passes,
                                     sanitizer::Setting setting) {
  passes.addPass(memref::createExpandReallocPass());
  addStep(passes, "check-allocations",
          [=](ModuleOp module) { return checkAllocations(module, setting); });
}

/// Whether a loop or a branch passes on a token, a value or a group.
static bool carriesAsyncValues(ModuleOp host) {
  return findOp(host, [](Operation *op) {
    return isa<scf::YieldOp, scf::ConditionOp, BranchOpInterface>(op) &&
           llvm::any_of(op->getOperandTypes(), async::isRefCounted);
  });
}

void gpurunner::populateHostPipeline(OpPassManager &passes, ModuleOp host,
                                     bool sanitize) {
  addStep(passes, "place-waits", placeWaits);
  if (sanitize)
    sanitizer::populatePipeline(passes, host, {});
  if (usesDialect(host, "nvgpu"))
    passes.addPass(createConvertNVGPUToNVVMPass());

  bool isAsync = usesDialect(host, "async");
  if (isAsync) {
    // An assertion in a task ends the run where it stands, unless the program
    // looks for the error in the task's token.
    if (!hasOp<async::RuntimeIsErrorOp>(host))
      addStep(passes, "lower-host-asserts", lowerHostAsserts);
    // Upstream can suspend a task within an scf.while, and not an scf.for.
    passes.addPass(createForToWhileLoopPass());
    passes.addNestedPass<async::FuncOp>(createSCFToControlFlowPass());
    passes.addPass(createAsyncFuncToAsyncRuntimePass());
    passes.addPass(createAsyncToAsyncRuntimePass());
    // Upstream cannot count those references, so such a program keeps its
    // tokens.
    if (!carriesAsyncValues(host))
      passes.addPass(createAsyncRuntimeRefCountingPass());
  }
  addStep(passes, "lower-host-asserts", lowerHostAsserts);
  addStep(passes, "number-memory-spaces", numberMemorySpaces);
  addStep(passes, "lower-host-gpu-ops", lowerHostGpuOps);
  populateAllocationChecks(passes, {});

  populateCommonPipeline(passes, host);
  // This comes late, for folding would give its llvm.switch ops operands of
  // types that are not LLVM's.
  if (isAsync)
    passes.addPass(createConvertAsyncToLLVMPass());
  addStep(passes, "expand-math-to-libm", expandMathToLibm);
  addStep(passes, "convert-to-llvm",
          [](ModuleOp module) { return convertToLLVM(module, {theHost}); });
}

void gpurunner::populateKernelExpansions(OpPassManager &passes,
                                         const Target &target,
                                         std::vector<DeviceMessage> &messages) {
  populateAllocationChecks(passes, {&messages});
  addStep(passes, "check-arrivals", [&](ModuleOp module) {
    return checkArrivals(module, {&messages}, /*doubtsUniform=*/false);
  });
  addStep(passes, "lower-kernel-functions", lowerKernelFunctions);
  addStep(passes, "expand-messages",
          [&](ModuleOp module) { return expandMessages(module, messages); });
  addStep(passes, "expand-warp-regions",
          [&](ModuleOp module) { return expandWarpRegions(module, target); });
  addStep(passes, "expand-subgroup-ops",
          [&](ModuleOp module) { return expandSubgroupOps(module, target); });
}
