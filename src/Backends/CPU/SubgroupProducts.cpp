// Turns `gpu.subgroup_mma_compute` into a call of the runtime. The other ops on
// its matrices are left to expand-matrix-ops.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/MatrixCall.h"
#include "Target/Targets.h"
#include "Transforms/Emulation/MatrixEmitter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using matrix::Element;

static Element getElement(gpu::MMAMatrixType matrix) {
  Type type = matrix.getElementType();
  if (type.isInteger(8))
    return type.isUnsignedInteger() ? Element::U8 : Element::S8;
  if (type.isF32())
    return matrix.getOperand() == "COp" ? Element::F32 : Element::TF32;
  return type.isF16()   ? Element::F16
         : type.isF64() ? Element::F64
                        : Element::S32;
}

static void callRuntime(gpu::SubgroupMmaComputeOp compute,
                        const Target &target) {
  EmulatorEmitter emit(compute, target);
  auto getFragment = [&](TypedValue<gpu::MMAMatrixType> matrix) {
    ArrayRef<int64_t> shape = matrix.getType().getShape();
    return inRowOrder(
        emit.reinterpret(matrix,
                         getFragmentType(matrix.getType(), emit.subgroupSize)),
        shape[0], shape[1], emit.subgroupSize);
  };
  gpu::MMAMatrixType a = compute.getOpA().getType(),
                     c = compute.getOpC().getType();
  bool isHopper = isNVIDIA(target) || isHost(target.kind);
  matrix::Product product{uint16_t(c.getShape()[0]),
                          uint16_t(c.getShape()[1]),
                          uint16_t(a.getShape()[1]),
                          getElement(a),
                          getElement(compute.getOpB().getType()),
                          getElement(c),
                          getElement(c),
                          isHopper ? matrix::Arithmetic::HopperWarp
                                   : matrix::Arithmetic::Fused};
  Fragment left = getFragment(compute.getOpA()),
           right = getFragment(compute.getOpB());
  Value result = emitProduct(emit, product, 1, left, right,
                             getFragment(compute.getOpC()))[0];
  replace(compute, emit.reinterpret(result, c));
}

static void callRuntime(ModuleOp module, const Target &target) {
  for (auto compute : collect<gpu::SubgroupMmaComputeOp>(module))
    callRuntime(compute, target);
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUEXPANDSUBGROUPPRODUCTS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUExpandSubgroupProducts,
                      callRuntime(getOperation(), orDefault(target)))
} // namespace gpurunner
