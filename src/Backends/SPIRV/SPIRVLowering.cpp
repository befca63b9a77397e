// Vulkan's pipeline, and the lowering of ids, barriers and the order of
// atomics.

#include "Backends/SPIRV/SPIRVLowering.h"
#include "Backends/CPU/CPULowering.h"
#include "Backends/SPIRV/Hooks.h"
#include "Frontend/Sites.h"
#include "Lowering/Emitter.h"
#include "Lowering/Pipelines.h"
#include "Target/Targets.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::vulkan;

/// These would be lowered to something that hides their name.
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

/// What the device has, and what the backend makes of that.
static Target addEmulated(Target target) {
  target.computeTypes.insert({"i8", "i16", "f16", "bf16"});
  target.storageTypes.insert("f8");
  target.matrixShapes = findTarget("cpu")->matrixShapes;
  target.subgroupOps.insert({"arithmetic", "shuffle"});
  return target;
}

/// The backend makes every atomic relaxed, since upstream gives those on
/// memrefs an order that they do not mean. One that the source spells out
/// becomes fences.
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

static LogicalResult fenceAtomics(ModuleOp module) {
  addFences(module, &LLVM::LoadOp::getOrdering);
  addFences(module, &LLVM::StoreOp::getOrdering);
  addFences(module, &LLVM::AtomicRMWOp::getOrdering);
  addFences(module, &LLVM::AtomicCmpXchgOp::getSuccessOrdering);
  addFences(module, &LLVM::AtomicCmpXchgOp::getFailureOrdering);
  return success();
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

static LogicalResult lowerToHooks(ModuleOp module) {
  lowerIds<gpu::ThreadIdOp>(module, hook::threadId);
  lowerIds<gpu::BlockIdOp>(module, hook::blockId);
  lowerIds<gpu::BlockDimOp>(module, hook::blockSize);
  lowerIds<gpu::GridDimOp>(module, hook::gridSize);
  for (Operation *op : collect<gpu::BarrierOp>(module)) {
    Emitter(op).call(hook::barrier, {}, {});
    op->erase();
  }
  return success();
}

void vulkan::populateSPIRVPipeline(OpPassManager &passes, ModuleOp module,
                                   const Target &target,
                                   std::vector<DeviceMessage> &messages) {
  addStep(passes, "refuse-hardware-ops", refuseHardwareOps);
  addStep(passes, "check-against-target", [&](ModuleOp kernels) {
    return checkAgainstTarget(kernels, addEmulated(target));
  });
  addStep(passes, "spirv-fence-atomics", fenceAtomics);
  addStep(passes, "spirv-translate-host-addresses", translateHostAddresses);
  populateKernelExpansions(passes, target, messages);
  addStep(passes, "number-memory-spaces", numberMemorySpaces);
  addStep(passes, "cpu-expand-matrix-ops", [&](ModuleOp kernels) {
    return cpu::expandMatrixOps(kernels, target);
  });
  addStep(passes, "spirv-lower-to-hooks", lowerToHooks);
  populateCommonPipeline(passes, module);
  addStep(passes, "expand-math-to-libm", expandMathToLibm);
  addStep(passes, "convert-to-llvm",
          [](ModuleOp kernels) { return convertToLLVM(kernels, {"Vulkan"}); });
}

Attribute vulkan::getSPIRVTargetAttr(MLIRContext &context) {
  context.loadDialect<spirv::SPIRVDialect>();
  return spirv::getDefaultTargetEnv(&context);
}
