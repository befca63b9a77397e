// Three defects in upstream's lowering of NVIDIA's ops.
// Test: upstream/hopper-ops-lowered-wrongly.mlir

#include "IR/Emitter.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/IR/Intrinsics.h"

using namespace mlir;
using namespace gpurunner;

/// A tensor map of signless i8 or i16, or of fp8, gets an arbitrary element
/// type. TMA only moves their bits, so they can pass for unsigned integers.
static LogicalResult retypeTensorMaps(ModuleOp module) {
  for (auto op : collect<nvgpu::TmaCreateDescriptorOp>(module)) {
    UnrankedMemRefType type = op.getTensor().getType();
    Type element = type.getElementType();
    if (element.isF16() || element.isBF16() || element.isF32() ||
        element.isF64() || element.isSignlessInteger(32) ||
        element.isSignlessInteger(64))
      continue;
    unsigned width =
        element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
    if (element.isTF32())
      width = 32;
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, width))
      return op.emitOpError() << "cannot describe elements of " << element
                              << "; they must be numbers of 1, 2, 4 or 8 bytes";
    Emitter emit(op);
    op.getTensorMutable().assign(emit.reinterpret(
        op.getTensor(),
        UnrankedMemRefType::get(emit.getIntegerType(width, /*isSigned=*/false),
                                type.getMemorySpace())));
  }
  return success();
}

/// A predicate that turns out to be constant is printed as `@0`, which is not
/// PTX. A branch serves as well, and ptxas makes a predicate of it again.
template <typename Op>
static void branchOnPredicates(ModuleOp module) {
  for (Op op : collect<Op>(module)) {
    Value predicate = op.getPredicate();
    if (!predicate || op->getNumResults())
      continue;
    op.getPredicateMutable().clear();
    Emitter emit(op);
    emit.when(predicate, [&] {
      op->moveBefore(emit.getInsertionBlock(), emit.getInsertionPoint());
    });
  }
}

/// The intrinsic for a fragment of one register returns no struct, as the op
/// does, and the translation crashes.
static void loadSingleRegisters(ModuleOp module) {
  for (auto load : collect<NVVM::WMMALoadOp>(module)) {
    auto type = dyn_cast<LLVM::LLVMStructType>(load.getType());
    if (!type || type.getBody().size() != 1)
      continue;
    Emitter emit(load);
    llvm::Intrinsic::ID id = NVVM::WMMALoadOp::getIntrinsicID(
        int(load.getM()), int(load.getN()), int(load.getK()), load.getLayout(),
        load.getEltype(), load.getFrag());
    auto call = LLVM::CallIntrinsicOp::create(
        emit, type.getBody().front(),
        emit.getStringAttr(llvm::Intrinsic::getBaseName(id)),
        load->getOperands());
    Value fragment = LLVM::PoisonOp::create(emit, type);
    fragment = LLVM::InsertValueOp::create(emit, fragment, call.getResult(0),
                                           int64_t(0));
    replace(load, fragment);
  }
}

static void legalizeNVVMOps(ModuleOp module) {
  using namespace NVVM;
  branchOnPredicates<MBarrierInitOp>(module);
  branchOnPredicates<MBarrierArriveExpectTxOp>(module);
  branchOnPredicates<CpAsyncBulkTensorGlobalToSharedClusterOp>(module);
  branchOnPredicates<CpAsyncBulkTensorSharedCTAToGlobalOp>(module);
  branchOnPredicates<PrefetchOp>(module);
  loadSingleRegisters(module);
}

namespace gpurunner {
#define GEN_PASS_DEF_RETYPETENSORMAPS
#define GEN_PASS_DEF_LEGALIZENVVMOPS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(RetypeTensorMaps, retypeTensorMaps(getOperation()))
GPURUNNER_DEFINE_PASS(LegalizeNVVMOps, legalizeNVVMOps(getOperation()))
} // namespace gpurunner
