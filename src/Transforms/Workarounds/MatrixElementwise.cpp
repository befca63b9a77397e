// Upstream's conversion to NVVM crashes on the elementwise matrix ops that it
// lacks. This builds subtraction and negation from others, and rejects the
// rest.
// Test: upstream/matrix-elementwise-crashes-nvvm.mlir

#include "IR/Emitter.h"
#include "IR/Sites.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace gpurunner;

static LogicalResult expandMatrixElementwise(ModuleOp module) {
  using Kind = gpu::MMAElementwiseOp;
  for (auto op : collect<gpu::SubgroupMmaElementwiseOp>(module)) {
    Kind kind = op.getOpType();
    if (llvm::is_contained(
            {Kind::ADDF, Kind::MULF, Kind::DIVF, Kind::MAXF, Kind::MINF}, kind))
      continue;
    Emitter emit(op);
    auto type = cast<gpu::MMAMatrixType>(op.getType());
    auto apply = [&](Kind known, Value left, Value right) -> Value {
      return gpu::SubgroupMmaElementwiseOp::create(
          emit, type, ValueRange{left, right}, known);
    };
    if ((kind != Kind::SUBF && kind != Kind::NEGATEF) ||
        !isa<FloatType>(type.getElementType()))
      return emitUnsupported(op.getLoc())
             << "the elementwise op '" << gpu::stringifyEnum(kind)
             << "' on matrices is not supported on NVIDIA GPUs";
    Value minusOne = gpu::SubgroupMmaConstantMatrixOp::create(
        emit, type,
        arith::ConstantOp::create(
            emit, emit.getFloatAttr(type.getElementType(), -1)));
    Value negated = apply(Kind::MULF, op.getArgs().back(), minusOne);
    replace(op, kind == Kind::SUBF
                    ? apply(Kind::ADDF, op.getArgs().front(), negated)
                    : negated);
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDMATRIXELEMENTWISE
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandMatrixElementwise,
                      expandMatrixElementwise(getOperation()))
} // namespace gpurunner
