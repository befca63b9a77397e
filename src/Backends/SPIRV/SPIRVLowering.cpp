// The MLIR pipeline for Vulkan, with its lowering of ids, barriers and atomics.

#include "Backends/SPIRV/SPIRVLowering.h"
#include "Backends/SPIRV/Hooks.h"
#include "IR/Emitter.h"
#include "IR/Sites.h"
#include "Target/Targets.h"
#include "Transforms/Common/Passes.h"
#include "Transforms/Emulation/Passes.h"
#include "Transforms/Kernel/Passes.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::vulkan;

/// Rejects unsupported ops early, while a diagnostic can still name them.
static LogicalResult refuseHardwareOps(ModuleOp module) {
  WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<LLVM::InlineAsmOp>(op) &&
        !llvm::is_contained({"nvgpu", "nvvm", "amdgpu", "rocdl"},
                            op->getName().getDialectNamespace()))
      return WalkResult::advance();
    emitUnsupported(op->getLoc())
        << "'" << op->getName() << "' is not supported on Vulkan";
    return WalkResult::interrupt();
  });
  return failure(result.wasInterrupted());
}

/// Extends `target` with the types and ops that this backend emulates.
static Target addEmulated(Target target) {
  target.computeTypes.insert({"i8", "i16", "f16", "bf16"});
  target.storageTypes.insert("f8");
  target.matrixShapes = findTarget("cpu")->matrixShapes;
  target.subgroupOps.insert({"arithmetic", "shuffle"});
  return target;
}

/// Turns the explicit ordering of an LLVM dialect atomic into fences. The
/// backend later relaxes all atomics, because upstream lowers memref atomics
/// with a stronger ordering than they mean.
template <typename Op>
static void addFences(ModuleOp module,
                      LLVM::AtomicOrdering (Op::*getOrdering)()) {
  using enum LLVM::AtomicOrdering;
  for (Operation *op : collect<Op>(module)) {
    LLVM::AtomicOrdering ordering = (cast<Op>(op).*getOrdering)();
    Emitter emit(op);
    if (llvm::is_contained({release, acq_rel, seq_cst}, ordering))
      LLVM::FenceOp::create(emit, ordering);
    emit.setInsertionPointAfter(op);
    if (llvm::is_contained({acquire, acq_rel, seq_cst}, ordering))
      LLVM::FenceOp::create(emit, ordering);
  }
}

static void fenceAtomics(ModuleOp module) {
  addFences(module, &LLVM::LoadOp::getOrdering);
  addFences(module, &LLVM::StoreOp::getOrdering);
  addFences(module, &LLVM::AtomicRMWOp::getOrdering);
  addFences(module, &LLVM::AtomicCmpXchgOp::getSuccessOrdering);
  addFences(module, &LLVM::AtomicCmpXchgOp::getFailureOrdering);
}

template <typename Op>
static void lowerIds(ModuleOp module, StringRef name) {
  for (Operation *op : collect<Op>(module)) {
    Emitter emit(op);
    Value axis = emit.i32(int(cast<Op>(op).getDimension()));
    Int id = emit.wrap(emit.call(name, emit.getI32Type(), axis));
    replace(op, Value(id.toIndex()));
  }
}

static void lowerToHooks(ModuleOp module) {
  lowerIds<gpu::ThreadIdOp>(module, hook::threadId);
  lowerIds<gpu::BlockIdOp>(module, hook::blockId);
  lowerIds<gpu::BlockDimOp>(module, hook::blockSize);
  lowerIds<gpu::GridDimOp>(module, hook::gridSize);
  for (Operation *op : collect<gpu::BarrierOp>(module)) {
    Emitter(op).call(hook::barrier, {}, {});
    op->erase();
  }
}

void vulkan::populateSPIRVPipeline(OpPassManager &passes, ModuleOp module,
                                   const Target &target) {
  passes.addPass(createSPIRVRefuseHardwareOps());
  passes.addPass(createCheckAgainstTarget({addEmulated(target)}));
  passes.addPass(createSPIRVFenceAtomics());
  passes.addPass(createSPIRVTranslateHostAddresses());
  populateKernelExpansions(passes, target);
  passes.addPass(createNumberMemorySpaces());
  passes.addPass(createExpandMatrixOps({target}));
  passes.addPass(createSPIRVLowerToHooks());
  populateCommonPipeline(passes, module);
  passes.addPass(createExpandMathToLibm());
  passes.addPass(createLowerToLLVM({"Vulkan"}));
}

Attribute vulkan::getSPIRVTargetAttr(MLIRContext &context) {
  context.loadDialect<spirv::SPIRVDialect>();
  return spirv::getDefaultTargetEnv(&context);
}

namespace gpurunner {
#define GEN_PASS_DEF_SPIRVREFUSEHARDWAREOPS
#define GEN_PASS_DEF_SPIRVFENCEATOMICS
#define GEN_PASS_DEF_SPIRVLOWERTOHOOKS
#include "Backends/SPIRV/Passes.h.inc"
GPURUNNER_DEFINE_PASS(SPIRVRefuseHardwareOps, refuseHardwareOps(getOperation()))
GPURUNNER_DEFINE_PASS(SPIRVFenceAtomics, fenceAtomics(getOperation()))
GPURUNNER_DEFINE_PASS(SPIRVLowerToHooks, lowerToHooks(getOperation()))
} // namespace gpurunner
