// LLVM has no floats of 8 bits or fewer, and math libraries have none under 32.
// This computes on such values in f32, and converts them with integer
// arithmetic that rounds as APFloat does, the same on every device.

#include "IR/Emitter.h"
#include "Transforms/Emulation/Passes.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// The layout of a float type.
struct Encoding {
  explicit Encoding(Type type)
      : semantics(
            cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics()),
        width(APFloat::getSizeInBits(semantics)),
        mantissa(int(APFloat::semanticsPrecision(semantics)) - 1),
        minExponent(APFloat::semanticsMinExponent(semantics)) {}

  int64_t signBit() const { return int64_t(uint64_t(1) << (width - 1)); }
  int64_t largest() const { return bitsOf(APFloat::getLargest(semantics)); }
  /// The bits that `value` rounds to.
  int64_t encode(double value) const {
    APFloat converted(value);
    bool isInexact = false;
    converted.convert(semantics, APFloat::rmNearestTiesToEven, &isInexact);
    return bitsOf(converted);
  }
  /// For a type that has no NaN, 0.
  int64_t nan() const {
    return APFloat::semanticsHasNaN(semantics) ? encode(NAN) : 0;
  }
  /// Infinity, NaN or the largest number, whichever the type has.
  int64_t overflow() const {
    return APFloat::semanticsHasInf(semantics)
               ? bitsOf(APFloat::getInf(semantics))
               : encode(std::numeric_limits<double>::max());
  }
  /// The FNUZ types encode their only NaN as negative zero.
  bool hasNegativeZero() const { return encode(-0.0) != 0; }

  static int64_t bitsOf(const APFloat &value) {
    return int64_t(value.bitcastToAPInt().getZExtValue());
  }

  const llvm::fltSemantics &semantics;
  unsigned width;
  int mantissa;
  int minExponent;
};

class FloatEmitter : public Emitter {
public:
  using Emitter::Emitter;

  Value convert(Value value, Type element);

private:
  Value decode(Value small);
  Value encode(Value wide, Type element);
};
} // namespace

static bool isFloatUnder(Type type, unsigned width) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return element && element.getWidth() < width;
}

static bool isSmall(Type type) { return isFloatUnder(type, 9); }

/// To f32, which holds every such value exactly.
Value FloatEmitter::decode(Value small) {
  Type f32 = getF32Type();
  Encoding from(small.getType()), to(f32);
  Int bits = bitsOf(small).toBits(32);
  Int magnitude = bits & (from.signBit() - 1);

  // No intermediate is a subnormal f32, which a device may flush to zero.
  Int normal = (magnitude << (to.mantissa - from.mantissa)) +
               (int64_t(from.minExponent - to.minExponent) << to.mantissa);
  Value step = fromBits(
      bits.like(to.encode(std::ldexp(1, from.minExponent - from.mantissa))),
      f32);
  Int subnormal = bitsOf(make<arith::MulFOp>(
      make<arith::UIToFPOp>(step.getType(), Value(magnitude)), step));
  Int result = magnitude.lt(1 << from.mantissa).select(subnormal, normal);
  result = magnitude.gt(from.largest()).select(to.nan(), result);
  if (APFloat::semanticsHasInf(from.semantics))
    result = magnitude.eq(from.overflow()).select(to.overflow(), result);
  result = result | (bits & from.signBit()) << (to.width - from.width);
  if (!from.hasNegativeZero())
    result = bits.eq(from.nan()).select(to.nan(), result);
  return fromBits(result, f32);
}

/// From f32 or f64, to the nearest and ties to even.
Value FloatEmitter::encode(Value wide, Type element) {
  Type wideType = getElementTypeOrSelf(wide);
  Encoding from(wideType), to(element);
  Int bits = bitsOf(wide);
  Int magnitude = bits & ~from.signBit();
  int dropped = from.mantissa - to.mantissa;

  Int rebiased =
      magnitude - (int64_t(to.minExponent - from.minExponent) << from.mantissa);
  Int isOdd = rebiased >> dropped & 1;
  Int normal =
      (rebiased + ((int64_t(1) << (dropped - 1)) - 1) + isOdd) >> dropped;

  // Magic-number rounding: the ulp of `magic` is the result's least subnormal.
  Int magic = bits.like(from.encode(std::ldexp(1, to.minExponent + dropped)));
  Value sum = make<arith::AddFOp>(fromBits(magnitude, wideType),
                                  fromBits(magic, wideType));
  Int subnormal = bitsOf(sum) - magic;

  Int result = magnitude.lt(from.encode(std::ldexp(1, to.minExponent)))
                   .select(subnormal, normal);
  result = result.gt(to.largest()).select(to.overflow(), result);
  result = magnitude.gt(from.overflow()).select(to.nan(), result);
  Int withSign = result | (bits >> (from.width - to.width) & to.signBit());
  result = to.hasNegativeZero() ? withSign : result.eq(0).select(0, withSign);
  return fromBits(result.toBits(to.width), element);
}

Value FloatEmitter::convert(Value value, Type element) {
  Type from = getElementTypeOrSelf(value);
  Type type = withElement(value.getType(), element);
  if (from == element)
    return value;
  // Upstream has patterns for f8E8M0FNU, which is only an exponent.
  bool isScale =
      isa<Float8E8M0FNUType>(from) || isa<Float8E8M0FNUType>(element);
  if (isSmall(from) && !isScale)
    return convert(decode(value), element);
  if (isSmall(element) && !isScale)
    return encode(from.isF64() ? value : convert(value, getF32Type()), element);
  if (from.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(*this, type, value);
  return arith::TruncFOp::create(*this, type, value);
}

/// The least float width that `op` can be lowered for, or 0 for any.
static unsigned getMinWidth(Operation *op) {
  if (isa<math::MathDialect>(op->getDialect()) || isa<arith::RemFOp>(op))
    return isa<math::FmaOp>(op) ? 9 : 32;
  if (isa<vector::PrintOp, vector::ReductionOp>(op))
    return 9;
  bool onlyMovesBits = isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp,
                           arith::ExtFOp, arith::TruncFOp>(op);
  return isa<arith::ArithDialect>(op->getDialect()) && !onlyMovesBits ? 9 : 0;
}

static void widen(Operation *op, unsigned minWidth) {
  FloatEmitter builder(op);
  Type f32 = builder.getF32Type();
  for (OpOperand &operand : op->getOpOperands())
    if (isFloatUnder(operand.get().getType(), minWidth))
      operand.set(builder.convert(operand.get(), f32));

  for (OpResult result : op->getResults())
    if (Type type = result.getType(); isFloatUnder(type, minWidth))
      retype(builder, result, withElement(type, f32), [&](Value wide) {
        return builder.convert(wide, getElementTypeOrSelf(type));
      });
}

/// Upstream's lowering uses the processor's current rounding mode. This rounds
/// to nearest, and corrects by one ulp if that went in the wrong direction.
static LogicalResult roundInDirection(arith::TruncFOp op) {
  using enum arith::RoundingMode;
  arith::RoundingMode mode = op.getRoundingmode().value_or(to_nearest_even);
  op.removeRoundingmodeAttr();
  if (mode == to_nearest_even)
    return success();
  if (mode == to_nearest_away || isSmall(op.getType()))
    return op.emitError() << "rounding " << arith::stringifyEnum(mode) << " to "
                          << op.getType() << " is not supported";

  Emitter emit(op);
  Value exact = op.getIn();
  retype(emit, op, op.getType(), [&](Value nearest) {
    Value back = arith::ExtFOp::create(emit, exact.getType(), nearest);
    auto holds = [&](arith::CmpFPredicate predicate) {
      return emit.wrap(arith::CmpFOp::create(emit, predicate, back, exact));
    };
    Int isAbove = holds(arith::CmpFPredicate::OGT),
        isBelow = holds(arith::CmpFPredicate::OLT);
    Int bits = emit.bitsOf(nearest);
    Int isNegative = (bits & Encoding(nearest.getType()).signBit()).ne(0);
    Int isTooFarOut = isNegative.select(isBelow, isAbove);
    Int isWrong = mode == downward ? isAbove
                  : mode == upward ? isBelow
                                   : isTooFarOut;
    Int step = isTooFarOut.select(bits.like(-1), 1);
    return emit.make<arith::BitcastOp>(
        nearest.getType(), Value(isWrong.select(bits + step, bits)));
  });
  return success();
}

static LogicalResult expandSmallFloats(ModuleOp module) {
  RewritePatternSet scaling(module.getContext()), scales(module.getContext());
  arith::populateExpandScalingExtTruncPatterns(scaling);
  walkAndApplyPatterns(module, std::move(scaling));

  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (!isa<arith::ExtFOp, arith::TruncFOp>(op)) {
      if (unsigned minWidth = getMinWidth(op))
        widen(op, minWidth);
      continue;
    }
    if (auto truncation = dyn_cast<arith::TruncFOp>(op))
      if (failed(roundInDirection(truncation)))
        return failure();
    Type type = op->getResult(0).getType();
    if (!isSmall(type) && !isSmall(op->getOperand(0).getType()))
      continue;
    replace(op, FloatEmitter(op).convert(op->getOperand(0),
                                         getElementTypeOrSelf(type)));
  }

  arith::populateExpandF8E8M0Patterns(scales);
  walkAndApplyPatterns(module, std::move(scales));
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDSMALLFLOATS
#include "Transforms/Emulation/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandSmallFloats, expandSmallFloats(getOperation()))
} // namespace gpurunner
