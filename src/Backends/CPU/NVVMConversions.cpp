// Emulates PTX's `cvt`, from the `nvvm.convert` ops and from the intrinsics.
// Stochastic rounding is left out.

#include "Backends/CPU/EmulatorEmitter.h"
#include "Backends/CPU/NVVMFloats.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using arith::RoundingMode;

namespace {
/// Converts one float, or a pair. A pair is two operands, of which the first
/// goes to the upper half, or one that is packed as the result is.
struct Conversion : PtxEmitter {
  explicit Conversion(Operation *op) : PtxEmitter(op), op(op) {}

  Value expand();
  Value convert(Value value);
  Value roundToTF32(Value value);
  Value saturate(Value value);

  Operation *op;
  FloatType from, to;
  RoundingMode mode = RoundingMode::to_nearest_even;
  bool satfinite = false, relu = false, ftz = false;
};
} // namespace

/// The bits that an element takes in a register.
static unsigned getSlotWidth(FloatType type) {
  return std::bit_ceil(type.getWidth());
}

/// The result has the layout of an f32. Only `.rna` rounds a NaN's payload.
Value Conversion::roundToTF32(Value value) {
  constexpr int64_t unit = 1 << 13, infinity = 0x7f800000, nan = 0x7fffe000;
  Int bits = bitsOf(value), magnitude = bits & INT32_MAX;
  bool isAway = mode == RoundingMode::to_nearest_away;
  Int bias = mode == RoundingMode::to_nearest_even
                 ? (bits >> 13 & 1) + (unit / 2 - 1)
                 : bits.like(isAway ? unit / 2 : 0);
  Int result = ((magnitude + bias) & -unit).min(nan);
  if (satfinite)
    result = result.lt(infinity).select(result, result - unit);
  result = result | (bits & INT32_MIN);
  return isAway ? result : isNaN(value).select(nan, result);
}

/// Clamps to the finite values of `to`. If that has no NaN, its largest value
/// stands in.
Value Conversion::saturate(Value value) {
  const llvm::fltSemantics &semantics = to.getFloatSemantics();
  double largest = APFloat::getLargest(semantics).convertToDouble();
  value = extremum(/*isMax=*/false, APFloat::semanticsHasNaN(semantics), value,
                   like(value, largest));
  return make<arith::MaximumFOp>(value, like(value, -largest));
}

/// Returns the bits of the result.
Value Conversion::convert(Value value) {
  if (!from.isF64())
    value = resize(value, getF32Type());
  if (ftz)
    value = flush(value);
  if (relu)
    value = rectify(value);
  if (to.isTF32())
    return roundToTF32(value);
  Value result = resize(satfinite ? saturate(value) : value, to, mode);
  if (ftz && to.isF32())
    result = flush(result);
  // A NaN keeps its payload from an f64. Otherwise it is all ones but the sign.
  const llvm::fltSemantics &semantics = to.getFloatSemantics();
  if (from.isF64() || !APFloat::semanticsHasNaN(semantics))
    return bitsOf(result);
  return isNaN(value).select(
      llvm::maxUIntN(to.getWidth() -
                     APFloat::semanticsHasSignedRepr(semantics)),
      bitsOf(result));
}

Value Conversion::expand() {
  Type type = op->getResult(0).getType();
  SmallVector<Value> elements(llvm::reverse(op->getOperands()));
  if (Value packed = elements.front(); packed.getType() != from) {
    Int bits = wrap(make<LLVM::BitcastOp>(
        getIntegerType(getRegisterWidth(packed.getType())), packed));
    elements.clear();
    for (unsigned low : {0U, getSlotWidth(from)})
      elements.push_back(fromBits((bits >> low).toBits(from.getWidth()), from));
  }
  unsigned width = getRegisterWidth(type);
  Int result = constant(getIntegerType(width), 0);
  for (auto [i, element] : llvm::enumerate(elements))
    result = result | wrap(convert(element)).toBits(width)
                          << i * getSlotWidth(to);
  return make<LLVM::BitcastOp>(type, Value(result));
}

/// PTX has only saturating conversions to the small types with a fraction.
static bool alwaysSaturates(FloatType to) {
  return to.getWidth() <= 8 && !isa<Float8E8M0FNUType>(to);
}

Value cpu::expandConversion(Operation *op) {
  using namespace NVVM;
  if (!isa<ConvertFloatToTF32Op, ConvertF32x2ToF16x2Op, ConvertF32x2ToBF16x2Op,
           ConvertF32x2ToF8x2Op, ConvertF32x2ToF6x2Op, ConvertF32x2ToF4x2Op,
           ConvertF16x2ToF8x2Op, ConvertBF16x2ToF8x2Op, ConvertF8x2ToF16x2Op,
           ConvertF8x2ToBF16x2Op, ConvertF6x2ToF16x2Op, ConvertF4x2ToF16x2Op>(
          op))
    return {};
  Conversion conversion(op);
  auto getType = [&](StringRef attribute, Value otherwise) {
    auto given = op->getAttrOfType<TypeAttr>(attribute);
    return cast<FloatType>(given ? given.getValue()
                                 : getElementTypeOrSelf(otherwise));
  };
  conversion.from = getType("srcType", op->getOperand(0));
  conversion.to = isa<ConvertFloatToTF32Op>(op)
                      ? conversion.getTF32Type()
                      : getType("dstTy", op->getResult(0));
  if (auto rounding = op->getAttrOfType<FPRoundingModeAttr>("rnd")) {
    if (rounding.getValue() == FPRoundingMode::RS)
      return {};
    conversion.mode = getRoundingMode(stringifyEnum(rounding.getValue()));
  }
  auto saturation = op->getAttrOfType<SaturationModeAttr>("sat");
  conversion.satfinite =
      alwaysSaturates(conversion.to) ||
      (saturation && saturation.getValue() == SaturationMode::SATFINITE);
  conversion.relu = op->getAttr("relu") == conversion.getBoolAttr(true);
  return conversion.expand();
}

/// The float type that an intrinsic's name spells so, or null.
static FloatType parseFloatType(Builder &types, StringRef name) {
  name.consume_back("x2");
  return llvm::StringSwitch<FloatType>(name)
      .Case("d", types.getF64Type())
      .Cases({"f", "ff"}, types.getF32Type())
      .Case("tf32", types.getTF32Type())
      .Cases({"h", "f16"}, types.getF16Type())
      .Case("bf16", types.getBF16Type())
      .Case("e4m3", types.getType<Float8E4M3FNType>())
      .Case("e5m2", types.getType<Float8E5M2Type>())
      .Case("ue8m0", types.getType<Float8E8M0FNUType>())
      .Case("e2m3", types.getType<Float6E2M3FNType>())
      .Case("e3m2", types.getType<Float6E3M2FNType>())
      .Case("e2m1", types.getType<Float4E2M1FNType>())
      .Default({});
}

/// It saturates. A NaN gives 0 from 32 bits to 32, and else just the top bit.
static Value convertToInteger(Conversion &emit, Value value, Type type,
                              bool isSigned) {
  using enum RoundingMode;
  if (emit.ftz)
    value = emit.flush(value);
  Value whole = emit.mode == toward_zero ? value
                : emit.mode == downward  ? emit.make<math::FloorOp>(value)
                : emit.mode == upward    ? emit.make<math::CeilOp>(value)
                                         : emit.make<math::RoundEvenOp>(value);
  Value result =
      LLVM::CallIntrinsicOp::create(
          emit, type,
          emit.getStringAttr(isSigned ? "llvm.fptosi.sat" : "llvm.fptoui.sat"),
          whole)
          .getResult(0);
  if (emit.from.isF32() && type.isInteger(32))
    return result;
  return emit.isNaN(value).select(llvm::minIntN(type.getIntOrFloatBitWidth()),
                                  result);
}

static Value convertFromInteger(Conversion &emit, Value value, bool isSigned) {
  // An f80 holds any 64-bit integer.
  Type exact =
      emit.mode == RoundingMode::to_nearest_even ? emit.to : emit.getF80Type();
  return emit.resize(isSigned ? emit.make<arith::SIToFPOp>(exact, value)
                              : emit.make<arith::UIToFPOp>(exact, value),
                     emit.to, emit.mode);
}

Value cpu::expandConversion(const NVVMIntrinsic &call) {
  // The name starts with FROM2TO or FROM.to.TO.
  auto [from, to] = call.words[0].split('2');
  if (call.words.size() > 2 && call.words[1] == "to")
    std::tie(from, to) = std::pair(call.words[0], call.words[2]);
  if (call.has("rs") || call.has("lo") || call.has("hi"))
    return {};

  Conversion conversion(call.op);
  conversion.from = parseFloatType(conversion, from);
  conversion.to = parseFloatType(conversion, to);
  conversion.mode = getRoundingMode(call.words);
  conversion.relu = call.has("relu");
  conversion.ftz = call.has("ftz");
  auto isInteger = [](StringRef name) {
    return llvm::is_contained({"i", "ui", "ll", "ull"}, name);
  };
  if (conversion.from && isInteger(to))
    return convertToInteger(conversion, call.op->getOperand(0),
                            call.op->getResult(0).getType(),
                            !to.starts_with("u"));
  if (conversion.to && isInteger(from))
    return convertFromInteger(conversion, call.op->getOperand(0),
                              !from.starts_with("u"));
  if (!conversion.from || !conversion.to)
    return {};
  conversion.satfinite =
      call.has("satfinite") || alwaysSaturates(conversion.to);
  return conversion.expand();
}
