// Lowers `mma.sync` and `ldmatrix` on the narrow types that upstream lacks. It
// does not convert a product on bf16 or a load of fp8, its verifiers refuse a
// product on fp8, and it takes a memref of 4-bit elements to be packed.
// Test: upstream/narrow-matrix-ops.mlir

#include "Transforms/Workarounds/NarrowMatrices.h"
#include "IR/LaneEmitter.h"
#include "Transforms/Workarounds/Passes.h"
#include "contracts/Status.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace gpurunner;
using NVVM::MMATypes;

/// The rows of an operand A or B, as i32 registers.
static SmallVector<Value> getRegisters(Emitter &emit, Value matrix) {
  SmallVector<Value> registers;
  for (int64_t i :
       llvm::seq(cast<VectorType>(matrix.getType()).getDimSize(0))) {
    Value row =
        vector::BitCastOp::create(emit, VectorType::get(1, emit.getI32Type()),
                                  vector::ExtractOp::create(emit, matrix, i));
    registers.push_back(vector::ExtractOp::create(emit, row, int64_t(0)));
  }
  return registers;
}

/// Replaces an m16n8 product with what `multiply` makes of the result's type
/// and the registers of A, B and C.
template <typename Multiply>
static void replaceProduct(Emitter &emit, nvgpu::MmaSyncOp op,
                           Multiply multiply) {
  Value matrix = op.getMatrixC();
  using Position = SmallVector<int64_t, 2>;
  SmallVector<Position> positions = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  if (getElementTypeOrSelf(matrix).isF16())
    positions = {{0}, {1}};
  SmallVector<Value> a = getRegisters(emit, op.getMatrixA()),
                     b = getRegisters(emit, op.getMatrixB()), c;
  for (ArrayRef<int64_t> position : positions)
    c.push_back(vector::ExtractOp::create(emit, matrix, position));
  Type type = LLVM::LLVMStructType::getLiteral(
      emit.getContext(), SmallVector<Type>(c.size(), c.front().getType()));
  Value result = multiply(type, a, b, c);
  for (auto [i, position] : llvm::enumerate(positions))
    matrix = vector::InsertOp::create(
        emit, LLVM::ExtractValueOp::create(emit, result, int64_t(i)), matrix,
        ArrayRef<int64_t>(position));
  replace(op, matrix);
}

static bool hasAccumulator(nvgpu::MmaSyncOp op, Type element) {
  Type type = VectorType::get({2, 2}, element);
  return op->getOperand(2).getType() == type &&
         op->getResult(0).getType() == type;
}

static LogicalResult lowerBf16Product(nvgpu::MmaSyncOp op) {
  Emitter emit(op);
  std::array<int64_t, 3> shape = op.getMmaShapeAsArray();
  auto [m, n, k] = shape;
  if (m != 16 || n != 8 || (k != 8 && k != 16) ||
      !hasAccumulator(op, emit.getF32Type()))
    return op.emitOpError("on bf16 needs the shape [16, 8, 8] or [16, 8, 16], "
                          "and an accumulator of f32");
  replaceProduct(emit, op,
                 [&](Type type, ValueRange a, ValueRange b, ValueRange c) {
                   return NVVM::MmaOp::create(
                       emit, type, a, b, c, shape, std::nullopt, std::nullopt,
                       std::array{MMATypes::bf16, MMATypes::bf16},
                       std::array{NVVM::MMALayout::row, NVVM::MMALayout::col});
                 });
  return success();
}

/// The types of the operands are checked later, as for any intrinsic.
static Value callFp8Product(Emitter &emit, int64_t k, MMATypes a, MMATypes b,
                            Type result, ValueRange registers) {
  const char *sum = registers.back().getType().isF32() ? "f32" : "f16";
  std::string name = concat("llvm.nvvm.mma.m16n8k", k, ".row.col.", sum, ".",
                            NVVM::stringifyEnum(a).str(), ".",
                            NVVM::stringifyEnum(b).str(), ".", sum);
  return LLVM::CallIntrinsicOp::create(emit, result, emit.getStringAttr(name),
                                       registers)
      .getResult(0);
}

static std::optional<MMATypes> getFp8Type(Value matrix) {
  Type element = getElementTypeOrSelf(matrix);
  if (!isa<Float8E4M3FNType, Float8E5M2Type>(element))
    return std::nullopt;
  return isa<Float8E5M2Type>(element) ? MMATypes::e5m2 : MMATypes::e4m3;
}

static LogicalResult callIfFp8(nvgpu::MmaSyncOp op) {
  if (op->getNumOperands() != 3 || op->getNumResults() != 1)
    return success();
  Value left = op->getOperand(0), right = op->getOperand(1);
  std::optional<MMATypes> typeA = getFp8Type(left), typeB = getFp8Type(right);
  if (!typeA || !typeB)
    return success();

  op.getContext()->loadDialect<LLVM::LLVMDialect, vector::VectorDialect>();
  Emitter emit(op);
  auto hasRows = [](Value matrix, int64_t rows) {
    return matrix.getType() ==
           VectorType::get({rows, 4}, getElementTypeOrSelf(matrix));
  };
  int64_t k = hasRows(left, 2) ? 16 : 32;
  if (op.getMmaShapeAttr() != emit.getI64ArrayAttr({16, 8, k}) ||
      !hasRows(left, k / 8) || !hasRows(right, k / 16) ||
      !(hasAccumulator(op, emit.getF32Type()) ||
        hasAccumulator(op, emit.getF16Type())))
    return op.emitOpError(
        "on fp8 needs the shape [16, 8, 32] with operands of 4x4 and 2x4, or "
        "[16, 8, 16] with 2x4 and 1x4, and a 2x2 accumulator of f32 or f16");
  replaceProduct(
      emit, op, [&](Type type, ValueRange a, ValueRange b, ValueRange c) {
        SmallVector<Value> registers;
        llvm::append_range(registers, llvm::concat<Value>(a, b, c));
        return callFp8Product(emit, k, *typeA, *typeB, type, registers);
      });
  return success();
}

static LogicalResult callIfFp8(NVVM::MmaOp op) {
  auto isFp8 = [](std::optional<MMATypes> type) {
    return type == MMATypes::e4m3 || type == MMATypes::e5m2;
  };
  std::optional<MMATypes> a = op.getMultiplicandAPtxType(),
                          b = op.getMultiplicandBPtxType();
  NVVM::MMAShapeAttr shape = op.getShapeAttr();
  if (!isFp8(a) || !isFp8(b) || !shape || !op->getNumOperands() ||
      op->getNumResults() != 1)
    return success();
  auto has = [&](NVVM::MMALayoutAttr layout, NVVM::MMALayout wanted) {
    return layout && layout.getValue() == wanted;
  };
  if (shape.getM() != 16 || shape.getN() != 8 ||
      (shape.getK() != 16 && shape.getK() != 32) ||
      !has(op.getLayoutAAttr(), NVVM::MMALayout::row) ||
      !has(op.getLayoutBAttr(), NVVM::MMALayout::col))
    return op.emitOpError("on fp8 needs the shape m16n8k16 or m16n8k32, and "
                          "the layouts row and col");
  Emitter emit(op);
  replace(op, callFp8Product(emit, shape.getK(), *a, *b,
                             op->getResult(0).getType(), op->getOperands()));
  return success();
}

LogicalResult gpurunner::callFp8Products(ModuleOp module) {
  for (Operation *op : collect<nvgpu::MmaSyncOp, NVVM::MmaOp>(module))
    if (failed(isa<NVVM::MmaOp>(op) ? callIfFp8(cast<NVVM::MmaOp>(op))
                                    : callIfFp8(cast<nvgpu::MmaSyncOp>(op))))
      return failure();
  return success();
}

static void loadAsBytes(nvgpu::LdMatrixOp op) {
  Emitter emit(op);
  Type byte = emit.getI8Type();
  TypedValue<MemRefType> source = op.getSrcMemref();
  op.getSrcMemrefMutable().assign(
      emit.reinterpret(source, source.getType().clone(byte)));
  retype(emit, op, withElement(op.getType(), byte), [&](Value bits) {
    return emit.fromBits(emit.wrap(bits), source.getType().getElementType());
  });
}

/// A 4-bit element takes a byte in memory, so the instruction does not serve.
/// Each lane loads its quarter of a row from the address that another one has.
static void loadNibbles(nvgpu::LdMatrixOp op, const Target &target) {
  LaneEmitter emit(op, target);
  Value start = emit.elementAddress(op.getSrcMemref(), op.getIndices());
  Value own = LLVM::PtrToIntOp::create(emit, emit.getI64Type(), start);
  Int lane = emit.laneId(), all = emit.mask(-1);
  Value result =
      arith::ConstantOp::create(emit, emit.getZeroAttr(op.getType()));
  emit.syncLanes(all);
  for (int64_t tile = 0; tile < op.getNumTiles(); ++tile) {
    Int row = emit.wrap(emit.shuffle(all, own, lane / 4 + 8 * tile));
    Value address = LLVM::IntToPtrOp::create(
        emit, start.getType(), Value(row + (lane % 4 * 8).toBits(64)));
    Int bytes = emit.wrap(LLVM::LoadOp::create(
        emit, VectorType::get(8, emit.getI8Type()), address, /*alignment=*/8));
    result = vector::InsertOp::create(
        emit, emit.fromBits(bytes.toBits(4), op.getType().getElementType()),
        result, tile);
  }
  emit.syncLanes(all);
  replace(op, result);
}

static LogicalResult expandNarrowMatrixOps(ModuleOp module,
                                           const Target &target) {
  for (auto op : collect<nvgpu::LdMatrixOp>(module)) {
    Type element = op.getType().getElementType();
    if (element.getIntOrFloatBitWidth() == 4)
      loadNibbles(op, target);
    else if (element.isFloat(8))
      loadAsBytes(op);
  }
  for (auto op : collect<nvgpu::MmaSyncOp>(module))
    if (getElementTypeOrSelf(op.getMatrixA()).isBF16() &&
        failed(lowerBf16Product(op)))
      return failure();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDNARROWMATRIXOPS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandNarrowMatrixOps,
                      expandNarrowMatrixOps(getOperation(), orDefault(target)))
} // namespace gpurunner
