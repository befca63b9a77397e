// Upstream lowers a vector access as one contiguous, bit-packed access. This
// rewrites those to memrefs with several rows, strides or padded elements.

#include "IR/Emitter.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;

/// Whether a memref pads each `element`, which a vector does not.
static bool isPadded(Type element) {
  return element.isIntOrFloat() &&
         getStoredWidth(element.getIntOrFloatBitWidth()) !=
             element.getIntOrFloatBitWidth();
}

/// Upstream converts only 1-D loads and stores, and masked ones ignore the
/// stride. It can unroll a transfer, so they become transfers.
/// Test: upstream/nd-load-and-store-not-converted.mlir
/// Test: upstream/masked-access-ignores-stride.mlir
template <typename Op>
static void turnIntoTransfer(Op op) {
  constexpr bool isMasked = requires { op.getMask(); };
  VectorType type = op.getVectorType();
  MemRefType memref = op.getMemRefType();
  bool isOneRun =
      type.getRank() < 2 && (!isMasked || memref.isLastDimUnitStride());
  if (isOneRun || memref.getRank() < type.getRank() ||
      isa<VectorType>(memref.getElementType()))
    return;

  Emitter emit(op);
  SmallVector<bool> inBounds(type.getRank(), true);
  if constexpr (requires { op.getValueToStore(); }) {
    auto write = vector::TransferWriteOp::create(
        emit, op.getValueToStore(), op.getBase(), op.getIndices(), inBounds);
    if constexpr (isMasked)
      write.getMaskMutable().assign(op.getMask());
    op.erase();
  } else {
    auto read = vector::TransferReadOp::create(
        emit, type, op.getBase(), op.getIndices(), /*padding=*/std::nullopt,
        inBounds);
    Value result = read;
    if constexpr (isMasked) {
      read.getMaskMutable().assign(op.getMask());
      result = emit.wrap(op.getMask()).select(result, Value(op.getPassThru()));
    }
    replace(op, result);
  }
}

/// Upstream ignores the stride of these ops, so each lane gets its own access.
/// Test: upstream/expand-and-compress-ignore-stride.mlir
template <typename Op>
static void splitIntoLanes(Op op) {
  VectorType type = op.getVectorType();
  if (op.getMemRefType().isLastDimUnitStride() || type.getRank() != 1 ||
      type.isScalable())
    return;
  constexpr bool isLoad = std::is_same_v<Op, vector::ExpandLoadOp>;
  Emitter emit(op);
  SmallVector<Value> indices(op.getIndices());
  // The last operand is what is passed through, or what is stored.
  Value lanes = op->getOperands().back();
  for (int64_t lane : llvm::seq(type.getNumElements())) {
    auto slice = [&](Value whole) -> Value {
      return vector::ExtractStridedSliceOp::create(emit, whole, lane, 1, 1);
    };
    Value mask = slice(op.getMask()), one = slice(lanes);
    if constexpr (isLoad) {
      one = vector::MaskedLoadOp::create(emit, one.getType(), op.getBase(),
                                         indices, mask, one);
      lanes = vector::InsertStridedSliceOp::create(emit, one, lanes, lane, 1);
    } else {
      vector::MaskedStoreOp::create(emit, op.getBase(), indices, mask, one);
    }
    indices.back() =
        emit.wrap(emit.make<vector::ExtractOp>(mask, 0)).toIndex() +
        indices.back();
  }
  replace(op, isLoad ? ArrayRef(lanes) : ArrayRef<Value>());
}

/// Upstream ignores the padding of elements, so this accesses wider integers.
/// Test: upstream/vector-load-ignores-padding.mlir
template <typename Op>
static void includePadding(Op op) {
  auto memref = dyn_cast<MemRefType>(op.getBase().getType());
  if (!memref || !isPadded(memref.getElementType()))
    return;
  Emitter emit(op);
  Type element = memref.getElementType();
  unsigned width = element.getIntOrFloatBitWidth();
  Type stored = emit.getIntegerType(getStoredWidth(width));
  op.getBaseMutable().set(emit.reinterpret(op.getBase(), memref.clone(stored)));

  auto widen = [&](OpOperand &data) {
    data.set(emit.bitsOf(data.get()).to(stored));
  };
  if constexpr (requires { op.getValueToStore(); })
    widen(op.getValueToStoreMutable());
  else if constexpr (requires { op.getPassThru(); })
    widen(op.getPassThruMutable());
  else if constexpr (requires { op.getPadding(); })
    widen(op.getPaddingMutable());
  for (Value result : op->getResults())
    retype(emit, result, withElement(result.getType(), stored),
           [&](Value bits) {
             return emit.fromBits(emit.wrap(bits).toBits(width), element);
           });
}

/// Upstream ignores that a vector's rows are padded to a power of two. No view
/// can express that, so such a cast is rejected.
/// Test: upstream/type-cast-ignores-row-padding.mlir
static LogicalResult checkLayout(vector::TypeCastOp op) {
  Type from = op.getMemRefType().getElementType();
  Type to = op.getResultMemRefType().getElementType();
  if (isa<VectorType>(from) == isa<VectorType>(to))
    return success();
  MemRefType plain =
      isa<VectorType>(to) ? op.getMemRefType() : op.getResultMemRefType();
  if (!plain.getRank())
    return success();
  int64_t row = plain.getShape().back();
  if (!isPadded(plain.getElementType()) &&
      (llvm::isPowerOf2_64(row) || row == plain.getNumElements()))
    return success();
  return op.emitError() << "the elements of " << plain
                        << " do not lie in memory as a vector's do; use "
                           "vector.transfer_read and vector.transfer_write";
}

template <typename... Ops>
static void forEach(ModuleOp module, auto rewrite) {
  (llvm::for_each(collect<Ops>(module), rewrite), ...);
}

static LogicalResult expandVectorAccesses(ModuleOp module) {
  using namespace vector;
  if (!usesDialect(module, "vector"))
    return success();
  for (auto cast : collect<TypeCastOp>(module))
    if (failed(checkLayout(cast)))
      return failure();
  forEach<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp>(
      module, [](auto op) { turnIntoTransfer(op); });
  forEach<ExpandLoadOp, CompressStoreOp>(module,
                                         [](auto op) { splitIntoLanes(op); });
  forEach<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, ExpandLoadOp,
          CompressStoreOp, GatherOp, ScatterOp, TransferReadOp,
          TransferWriteOp>(module, [](auto op) { includePadding(op); });
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDVECTORACCESSES
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandVectorAccesses,
                      expandVectorAccesses(getOperation()))
} // namespace gpurunner
