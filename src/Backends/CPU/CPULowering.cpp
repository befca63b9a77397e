// The CPU's pipeline, and the lowering of ids and barriers.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/Hooks.h"
#include "Backends/NVPTX/NVVMLowering.h"
#include "Frontend/Sites.h"
#include "Lowering/Emitter.h"
#include "Lowering/Pipelines.h"
#include "Lowering/RunTimeChecks.h"

#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

static constexpr const char *deviceName = "the CPU device";

/// These would be lowered to something that hides their name.
static LogicalResult refuseHardwareOps(ModuleOp module, const Target &target) {
  WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    bool isEmulated =
        isa<nvgpu::MmaSyncOp, nvgpu::LdMatrixOp, nvgpu::DeviceAsyncCopyOp,
            nvgpu::DeviceAsyncCreateGroupOp, nvgpu::DeviceAsyncWaitOp,
            nvgpu::RcpOp>(op);
    if ((dialect == "nvgpu" && !isEmulated) || isa<LLVM::InlineAsmOp>(op)) {
      emitUnsupported(op->getLoc())
          << "'" << op->getName() << "' is not supported on " << deviceName;
      return WalkResult::interrupt();
    }
    if ((dialect == "nvgpu" || dialect == "nvvm") &&
        ((target.kind != DeviceKind::Cuda && target.kind != DeviceKind::Cpu) ||
         target.subgroupSize != 32)) {
      emitUnsupported(op->getLoc())
          << "'" << op->getName() << "' is not supported on " << target.arch;
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

static void meet(Emitter &emit, Wait wait) {
  emit.call(hook::meet, emit.getI64Type(), {emit.i32(int(wait)), emit.i64(-1)});
}

/// Lanes print one statement after another, as they do on a GPU.
static LogicalResult printInLockstep(ModuleOp module) {
  for (Operation *op : collect<gpu::PrintfOp, vector::PrintOp>(module)) {
    Emitter emit(op);
    meet(emit, Wait::Converge);
  }
  return success();
}

LogicalResult cpu::lowerToHooks(ModuleOp module) {
  for (Operation *op :
       collect<gpu::ThreadIdOp, gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp,
               gpu::ClusterIdOp, gpu::ClusterDimOp, gpu::ClusterBlockIdOp,
               gpu::ClusterDimBlocksOp>(module)) {
    Emitter emit(op);
    auto axis =
        int(op->getAttrOfType<gpu::DimensionAttr>("dimension").getValue());
    auto read = [&](Id first) {
      return emit.wrap(emit.call(hook::id, emit.getI64Type(),
                                 Value(emit.i32(first + axis))));
    };
    auto inClusters = [&](Id first) {
      Int blocks = read(first);
      return blocks / read(ClusterSizeX);
    };
    Int value =
        llvm::TypeSwitch<Operation *, Int>(op)
            .Case([&](gpu::ThreadIdOp) { return read(ThreadIdX); })
            .Case([&](gpu::BlockIdOp) { return read(BlockIdX); })
            .Case([&](gpu::BlockDimOp) { return read(BlockSizeX); })
            .Case([&](gpu::GridDimOp) { return read(GridSizeX); })
            .Case([&](gpu::ClusterIdOp) { return inClusters(BlockIdX); })
            .Case([&](gpu::ClusterDimOp) { return inClusters(GridSizeX); })
            .Case([&](gpu::ClusterDimBlocksOp) { return read(ClusterSizeX); })
            .Default([&](Operation *) {
              Int block = read(BlockIdX);
              return block % read(ClusterSizeX);
            });
    replace(op, Value(value.toIndex()));
  }
  for (Operation *op : collect<gpu::BarrierOp>(module)) {
    Emitter emit(op);
    meet(emit, Wait::Barrier);
    op->erase();
  }
  return success();
}

void cpu::populateCPUPipeline(OpPassManager &passes, ModuleOp module,
                              const Target &target,
                              std::vector<DeviceMessage> &messages,
                              bool sanitize) {
  auto add = [&](StringRef name, auto *step) {
    addStep(passes, name, [step, &target](ModuleOp kernels) {
      return step(kernels, target);
    });
  };
  add("refuse-hardware-ops", refuseHardwareOps);
  if (target.kind == DeviceKind::Cuda)
    add("check-nvidia-features", checkNVIDIAFeatures);
  add("check-against-target", checkAgainstTarget);
  if (sanitize)
    addStep(passes, "cpu-add-musters", [&](ModuleOp kernels) {
      return addMusters(kernels, target, messages);
    });
  else
    addStep(passes, "cpu-check-arrivals", [&](ModuleOp kernels) {
      return checkArrivals(kernels, {&messages}, /*doubtsUniform=*/true);
    });
  addStep(passes, "print-in-lockstep", printInLockstep);
  populateKernelExpansions(passes, target, messages);
  addStep(passes, "number-memory-spaces", numberMemorySpaces);
  if (usesDialect(module, "nvgpu"))
    passes.addPass(createConvertNVGPUToNVVMPass());
  if (sanitize)
    addStep(passes, "cpu-track-async-copies", trackAsyncCopies);
  add("cpu-expand-matrix-ops", expandMatrixOps);
  add("cpu-expand-tensor-core-ops", expandTensorCoreOps);
  add("cpu-expand-nvvm-ops", expandNVVMOps);
  addStep(passes, "cpu-lower-to-hooks", lowerToHooks);
  populateCommonPipeline(passes, module);
  addStep(passes, "expand-math-to-libm", expandMathToLibm);
  addStep(passes, "convert-to-llvm", [](ModuleOp kernels) {
    return convertToLLVM(kernels, {deviceName});
  });
}
