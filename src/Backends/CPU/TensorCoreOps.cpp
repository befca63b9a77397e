// Expands `mma.sync` and `ldmatrix` with the layouts of the PTX ISA's "Matrix
// Fragments" sections. In all of them a lane's group, lane / 4, picks the row
// (of B, the column), and its place in the group a run of elements along it.

#include "Backends/CPU/CPULowering.h"
#include "IR/Sites.h"
#include "Transforms/Emulation/MatrixEmitter.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using NVVM::MMATypes;

namespace {
class TensorCoreExpansion : MatrixEmitter {
public:
  TensorCoreExpansion(Operation *op, const Target &target)
      : MatrixEmitter(op, target), group(laneId() / 4), member(laneId() % 4) {}

  LogicalResult expand(NVVM::MmaOp mma);
  LogicalResult expand(NVVM::LdMatrixOp load);

private:
  Type getElementType(MMATypes type);
  SmallVector<Value> split(Value word, Type element);
  Fragment unpack(ValueRange words, MMATypes type, Type sum, int64_t lines);
  Value pack(Type type, ArrayRef<Value> words);

  Int group, member;
};
} // namespace

/// Null if `type` is unsupported.
Type TensorCoreExpansion::getElementType(MMATypes type) {
  // clang-format off
  switch (type) {
  case MMATypes::f16: return getF16Type();
  case MMATypes::bf16: return getBF16Type();
  case MMATypes::tf32: return getF32Type();
  case MMATypes::f64: return getF64Type();
  case MMATypes::s8: case MMATypes::u8: return getI8Type();
  case MMATypes::s4: case MMATypes::u4: return getI4Type();
  case MMATypes::e4m3: return getType<Float8E4M3FNType>();
  case MMATypes::e5m2: return getType<Float8E5M2Type>();
  default: return {};
  }
  // clang-format on
}

/// The elements in a register, the lowest first.
SmallVector<Value> TensorCoreExpansion::split(Value word, Type element) {
  if (word.getType() == element)
    return {word};
  Int bits = wrap(LLVM::BitcastOp::create(*this, getI32Type(), word));
  unsigned width = element.getIntOrFloatBitWidth();
  SmallVector<Value> elements;
  for (unsigned low = 0; low < 32; low += width)
    elements.push_back(
        make<arith::BitcastOp>(element, Value((bits >> low).toBits(width))));
  return elements;
}

/// The fragment of A, or of B transposed. `lines` is its number of rows.
MatrixEmitter::Fragment TensorCoreExpansion::unpack(ValueRange words,
                                                    MMATypes type, Type sum,
                                                    int64_t lines) {
  bool isSigned = type != MMATypes::u8 && type != MMATypes::u4;
  size_t halves = lines / 8;
  Fragment fragment;
  for (auto [number, word] : llvm::enumerate(words)) {
    SmallVector<Value> run = split(word, getElementType(type));
    Int line = group + 8 * (number % halves);
    Int first = (member + 4 * (number / halves)) * run.size();
    for (auto [i, value] : llvm::enumerate(run))
      fragment.push_back({line, first + i,
                          type == MMATypes::tf32
                              ? truncateToTF32(value)
                              : convert(value, sum, isSigned)});
  }
  return fragment;
}

Value TensorCoreExpansion::pack(Type type, ArrayRef<Value> words) {
  if (!isa<LLVM::LLVMStructType>(type))
    return words.front();
  Value packed = LLVM::PoisonOp::create(*this, type);
  for (auto [i, word] : llvm::enumerate(words))
    packed = LLVM::InsertValueOp::create(*this, packed, word, int64_t(i));
  return packed;
}

LogicalResult TensorCoreExpansion::expand(NVVM::MmaOp mma) {
  auto typeOf = [](std::optional<MMATypes> given, ValueRange words) {
    return given ? *given
                 : *NVVM::MmaOp::inferOperandMMAType(words[0].getType(), false);
  };
  MMATypes typeA = typeOf(mma.getMultiplicandAPtxType(), mma.getOperandA());
  MMATypes typeB = typeOf(mma.getMultiplicandBPtxType(), mma.getOperandB());
  NVVM::MMAShapeAttr shape = mma.getShape();
  // In Volta's f16 form, each eighth of a warp has a product of its own.
  if (!getElementType(typeA) || !getElementType(typeB) ||
      (shape.getM() == 8 && typeA == MMATypes::f16))
    return emitUnsupported(getLoc()) << "this form of '" << mma->getName()
                                     << "' is not supported on the CPU device";

  Type resultWord = cast<LLVM::LLVMStructType>(mma.getType()).getBody().front();
  Type result = getElementTypeOrSelf(resultWord);
  bool saturates =
      mma.getIntOverflowBehavior() == NVVM::MMAIntOverflow::satfinite;
  Type sum = saturates ? getI64Type() : result.isF16() ? getF32Type() : result;
  Product product{shape.getM(), shape.getN(), shape.getK(),
                  unpack(mma.getOperandA(), typeA, sum, shape.getM()),
                  unpack(mma.getOperandB(), typeB, sum, shape.getN())};
  for (Element &element : product.b)
    std::swap(element.row, element.column);
  for (Value word : mma.getOperandC())
    for (Value value : split(word, getElementTypeOrSelf(word))) {
      size_t i = product.c.size();
      product.c.push_back(
          {group + 8 * (i / 2), member * 2 + i % 2, convert(value, sum)});
    }
  if (!fits(product))
    return emitUnsupported(getLoc())
           << "the CPU device cannot saturate this product";

  SmallVector<Value> values = multiply(product), words;
  for (Value &value : values) {
    if (saturates) {
      value = make<arith::MaxSIOp>(value, Value(i64(INT32_MIN)));
      value = make<arith::MinSIOp>(value, Value(i64(INT32_MAX)));
    }
    value = convert(value, result);
  }
  auto pair = dyn_cast<VectorType>(resultWord);
  for (size_t i = 0; i < values.size(); i += pair ? 2 : 1)
    words.push_back(pair ? vector::FromElementsOp::create(
                               *this, pair, ArrayRef(values).slice(i, 2))
                         : values[i]);
  replace(mma, pack(mma.getType(), words));
  return success();
}

LogicalResult TensorCoreExpansion::expand(NVVM::LdMatrixOp load) {
  if (load.getEltType() != NVVM::LdStMatrixEltType::B16)
    return emitUnsupported(getLoc()) << "this form of '" << load->getName()
                                     << "' is not supported on the CPU device";

  // Lanes 8i to 8i + 7 hold the addresses of the rows of matrix i.
  Value own = LLVM::PtrToIntOp::create(*this, getI64Type(), load.getPtr());
  auto read = [&](unsigned matrix, Int row, Int column) {
    Value start =
        LLVM::IntToPtrOp::create(*this, load.getPtr().getType(),
                                 shuffle(mask(-1), own, row + 8 * matrix));
    return wrap(LLVM::LoadOp::create(*this, getI16Type(),
                                     offset(start, getI16Type(), column)))
        .toBits(32);
  };
  bool isTransposed = load.getLayout() == NVVM::MMALayout::col;
  SmallVector<Value> words;
  for (unsigned matrix = 0; matrix < load.getNum(); ++matrix) {
    Int word = i32(0);
    for (int half = 0; half < 2; ++half) {
      Int along = member * 2 + half;
      word = word | (isTransposed ? read(matrix, along, group)
                                  : read(matrix, group, along))
                        << 16 * half;
    }
    words.push_back(word);
  }
  syncSubgroup();
  replace(load, pack(load.getType(), words));
  return success();
}

static LogicalResult expandTensorCoreOps(ModuleOp module,
                                         const Target &target) {
  for (Operation *op : collect<NVVM::MmaOp, NVVM::LdMatrixOp>(module)) {
    TensorCoreExpansion expansion(op, target);
    auto mma = dyn_cast<NVVM::MmaOp>(op);
    if (failed(mma ? expansion.expand(mma)
                   : expansion.expand(cast<NVVM::LdMatrixOp>(op))))
      return failure();
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUEXPANDTENSORCOREOPS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUExpandTensorCoreOps,
                      expandTensorCoreOps(getOperation(), orDefault(target)))
} // namespace gpurunner
