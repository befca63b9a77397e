// Emulates the `gpu.subgroup_mma_*` ops. Their fragment layout is unspecified,
// so each lane holds a vector of consecutive elements in row-major order.

#include "IR/MatrixElementwise.h"
#include "IR/Sites.h"
#include "Transforms/Emulation/MatrixEmitter.h"
#include "Transforms/Emulation/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;

VectorType gpurunner::getFragmentType(gpu::MMAMatrixType matrix,
                                      int64_t lanes) {
  Type element = matrix.getElementType();
  if (element.isInteger())
    element =
        IntegerType::get(matrix.getContext(), element.getIntOrFloatBitWidth());
  return VectorType::get(
      llvm::divideCeilSigned(matrix.getShape()[0] * matrix.getShape()[1],
                             lanes),
      element);
}

namespace {
class MatrixExpansion : MatrixEmitter {
public:
  MatrixExpansion(Operation *op, const Target &target)
      : MatrixEmitter(op, target), op(op) {}

  LogicalResult run();

private:
  Value expand(gpu::SubgroupMmaLoadMatrixOp load);
  Value expand(gpu::SubgroupMmaStoreMatrixOp store);
  Value expand(gpu::SubgroupMmaComputeOp compute);
  Value expand(gpu::SubgroupMmaElementwiseOp elementwise);

  VectorType getFragmentType(Type matrix) {
    return gpurunner::getFragmentType(cast<gpu::MMAMatrixType>(matrix),
                                      subgroupSize);
  }
  Value asVector(Value matrix) {
    return reinterpret(matrix, getFragmentType(matrix.getType()));
  }
  Fragment getCoordinates(Type matrix);
  Fragment unpack(Value matrix);
  template <typename Op>
  Value address(Op access, Value start, Type type, const Element &element);

  Operation *op;
  bool isTooLarge = false;
};
} // namespace

/// The coordinates of this lane's elements, without values. They wrap around if
/// the matrix does not divide evenly among the lanes.
MatrixEmitter::Fragment MatrixExpansion::getCoordinates(Type matrix) {
  ArrayRef<int64_t> shape = cast<gpu::MMAMatrixType>(matrix).getShape();
  int64_t count = getFragmentType(matrix).getNumElements();
  Int first = laneId() * count;
  Fragment fragment;
  for (int64_t i = 0; i < count; ++i) {
    Int position = (first + i) % (shape[0] * shape[1]);
    fragment.push_back({position / shape[1], position % shape[1], {}});
  }
  return fragment;
}

MatrixEmitter::Fragment MatrixExpansion::unpack(Value matrix) {
  Fragment fragment = getCoordinates(matrix.getType());
  Value vector = asVector(matrix);
  for (auto [i, element] : llvm::enumerate(fragment))
    element.value = vector::ExtractOp::create(*this, vector, int64_t(i));
  return fragment;
}

template <typename Op>
Value MatrixExpansion::address(Op access, Value start, Type type,
                               const Element &element) {
  bool isTransposed = access.getTranspose().value_or(false);
  Int line = (isTransposed ? element.column : element.row).toBits(64);
  Int within = (isTransposed ? element.row : element.column).toBits(64);
  return offset(start, type,
                line * access.getLeadDimension().getSExtValue() + within);
}

// Matrix loads and stores are collective, so subgroup barriers order them
// against the lanes' earlier and later accesses.

Value MatrixExpansion::expand(gpu::SubgroupMmaLoadMatrixOp load) {
  VectorType type = getFragmentType(load.getType());
  Type scalar = type.getElementType();
  Value start = elementAddress(load.getSrcMemref(), load.getIndices());
  syncSubgroup();
  SmallVector<Value> values;
  for (const Element &element : getCoordinates(load.getType()))
    values.push_back(LLVM::LoadOp::create(
        *this, scalar, address(load, start, scalar, element)));
  syncSubgroup();
  return vector::FromElementsOp::create(*this, type, values);
}

Value MatrixExpansion::expand(gpu::SubgroupMmaStoreMatrixOp store) {
  Value start = elementAddress(store.getDstMemref(), store.getIndices());
  syncSubgroup();
  for (const Element &element : unpack(store.getSrc()))
    LLVM::StoreOp::create(
        *this, element.value,
        address(store, start, element.value.getType(), element));
  syncSubgroup();
  return {};
}

Value MatrixExpansion::expand(gpu::SubgroupMmaComputeOp compute) {
  VectorType type = getFragmentType(compute.getType());
  Type scalar = type.getElementType();
  Type sum = scalar.isF16() ? getF32Type() : scalar;
  auto widen = [&](TypedValue<gpu::MMAMatrixType> matrix) {
    Type element = matrix.getType().getElementType();
    bool isTF32 = element.isF32() && matrix.getType().getOperand() != "COp";
    Fragment fragment = unpack(matrix);
    for (Element &one : fragment)
      one.value = isTF32
                      ? truncateToTF32(one.value)
                      : convert(one.value, sum, !element.isUnsignedInteger());
    return fragment;
  };

  ArrayRef<int64_t> shape = compute.getOpC().getType().getShape();
  Product product{shape[0],
                  shape[1],
                  compute.getOpA().getType().getShape()[1],
                  widen(compute.getOpA()),
                  widen(compute.getOpB()),
                  widen(compute.getOpC())};
  isTooLarge = !fits(product);
  SmallVector<Value> values = multiply(product);
  for (Value &value : values)
    value = convert(value, scalar);
  return vector::FromElementsOp::create(*this, type, values);
}

Value MatrixExpansion::expand(gpu::SubgroupMmaElementwiseOp elementwise) {
  VectorType type = getFragmentType(elementwise.getType());
  Value a = asVector(elementwise.getArgs().front());
  Value b = asVector(elementwise.getArgs().back());
  return applyElementwise(*this, elementwise.getOpType(), type, a, b);
}

LogicalResult MatrixExpansion::run() {
  auto position = [&](ValueRange indices) -> OpFoldResult {
    return indices.empty() ? OpFoldResult(getIndexAttr(0)) : indices.front();
  };
  auto asScalar = [&](Value value, Type matrix) {
    return reinterpret(value, getFragmentType(matrix).getElementType());
  };
  Value result =
      llvm::TypeSwitch<Operation *, Value>(op)
          .Case([&](gpu::SubgroupMmaConstantMatrixOp splat) {
            return make<vector::BroadcastOp>(
                getFragmentType(splat.getType()),
                asScalar(splat.getValue(), splat.getType()));
          })
          .Case([&](gpu::SubgroupMmaExtractThreadLocalOp extract) {
            return make<vector::ExtractOp>(asVector(extract.getMatrix()),
                                           position(extract.getIndices()));
          })
          .Case([&](gpu::SubgroupMmaInsertThreadLocalOp insert) {
            Value scalar = asScalar(insert.getValue(), insert.getType());
            return make<vector::InsertOp>(scalar, asVector(insert.getMatrix()),
                                          position(insert.getIndices()));
          })
          .Case<gpu::SubgroupMmaLoadMatrixOp, gpu::SubgroupMmaStoreMatrixOp,
                gpu::SubgroupMmaComputeOp, gpu::SubgroupMmaElementwiseOp>(
              [&](auto specific) { return expand(specific); });
  if (isTooLarge)
    return emitUnsupported(getLoc())
           << "no GPU multiplies matrices this large at once";
  if (result)
    op->getResult(0).replaceAllUsesWith(
        reinterpret(result, op->getResult(0).getType()));
  op->erase();
  return success();
}

static LogicalResult expandMatrixOps(ModuleOp module, const Target &target) {
  SmallVector<Operation *> ops =
      collect<gpu::SubgroupMmaLoadMatrixOp, gpu::SubgroupMmaStoreMatrixOp,
              gpu::SubgroupMmaComputeOp, gpu::SubgroupMmaElementwiseOp,
              gpu::SubgroupMmaConstantMatrixOp,
              gpu::SubgroupMmaExtractThreadLocalOp,
              gpu::SubgroupMmaInsertThreadLocalOp>(module);
  if (ops.empty() && !hasOp<UnrealizedConversionCastOp>(module))
    return success();
  for (Operation *op : ops)
    if (failed(MatrixExpansion(op, target).run()))
      return failure();

  // Loops and calls carry matrices too.
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](gpu::MMAMatrixType matrix) -> Type {
    return getFragmentType(matrix, target.subgroupSize);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDMATRIXOPS
#include "Transforms/Emulation/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandMatrixOps,
                      expandMatrixOps(getOperation(), orDefault(target)))
} // namespace gpurunner
