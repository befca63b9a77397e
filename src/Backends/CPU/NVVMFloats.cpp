// Emulates the intrinsics for arithmetic on floats. Those that PTX defines
// exactly give its bits. The approximate ones use the C library, and so are
// within PTX's error bounds, but not equal to a GPU's.

#include "Backends/CPU/NVVMFloats.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using arith::CmpFPredicate;
using arith::RoundingMode;

static FloatType getFloatType(Value value) {
  return cast<FloatType>(getElementTypeOrSelf(value));
}

Value PtxEmitter::like(Value model, double value) {
  return createScalarOrSplatConstant(
      *this, getLoc(), model.getType(),
      getFloatAttr(getFloatType(model), value).getValue());
}

Int PtxEmitter::compare(CmpFPredicate predicate, Value a, Value b) {
  return wrap(make<arith::CmpFOp>(predicate, a, b));
}

Int PtxEmitter::isNaN(Value value) {
  return compare(CmpFPredicate::UNO, value, value);
}

Value PtxEmitter::resize(Value value, Type element, RoundingMode mode) {
  Type type = withElement(value.getType(), element);
  if (type == value.getType())
    return value;
  if (getFloatType(value).getWidth() < element.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(*this, type, value);
  auto truncation = arith::TruncFOp::create(*this, type, value);
  truncation.setRoundingmode(mode);
  return truncation;
}

Value PtxEmitter::flush(Value value) {
  FloatType type = getFloatType(value);
  int64_t magnitude = llvm::maxIntN(type.getWidth());
  Int bits = bitsOf(value);
  Int isTiny =
      (bits & magnitude).lt(int64_t(1) << (type.getFPMantissaWidth() - 1));
  return fromBits(isTiny.select(bits & ~magnitude, bits), type);
}

Value PtxEmitter::rectify(Value value) {
  Value zero = like(value, 0);
  return compare(CmpFPredicate::OLE, value, zero).select(zero, value);
}

Value PtxEmitter::canonicalize(Value value) {
  FloatType type = getFloatType(value);
  if (type.isF64())
    return value;
  return fromBits(
      isNaN(value).select(llvm::maxIntN(type.getWidth()), bitsOf(value)), type);
}

Value PtxEmitter::extremum(bool isMax, bool keepsNaN, Value a, Value b) {
  if (!keepsNaN) {
    a = isNaN(a).select(b, a);
    b = isNaN(b).select(a, b);
  }
  return isMax ? make<arith::MaximumFOp>(a, b) : make<arith::MinimumFOp>(a, b);
}

RoundingMode cpu::getRoundingMode(ArrayRef<StringRef> words) {
  using enum RoundingMode;
  for (auto [word, mode] : {std::pair{"rz", toward_zero},
                            {"rm", downward},
                            {"rp", upward},
                            {"rna", to_nearest_away}})
    if (llvm::is_contained(words, word))
      return mode;
  return to_nearest_even;
}

namespace {
class FloatExpansion : PtxEmitter {
public:
  explicit FloatExpansion(const NVVMIntrinsic &call)
      : PtxEmitter(call.op), call(call), mode(getRoundingMode(call.words)) {}

  Value expand();

private:
  Value compute(ArrayRef<Value> x, bool roundsAgain);
  Value addToOdd(Value a, Value b);
  Value divideApproximately(Value a, Value b);
  Value choose(Value a, Value b);

  const NVVMIntrinsic &call;
  RoundingMode mode;
};
} // namespace

/// The sum of two f64, rounded to odd, so that rounding it to a narrower type
/// gives the same as rounding the exact sum. The error is from Knuth's TwoSum.
Value FloatExpansion::addToOdd(Value a, Value b) {
  auto minus = [&](Value x, Value y) { return make<arith::SubFOp>(x, y); };
  Value zero = like(a, 0);
  // Opposites cancel to -0 when rounding down.
  Value sum = mode == RoundingMode::downward
                  ? make<arith::NegFOp>(minus(make<arith::NegFOp>(a), b))
                  : make<arith::AddFOp>(a, b);
  Value partOfB = minus(sum, a);
  Value errorOfA = minus(a, minus(sum, partOfB));
  Value error = make<arith::AddFOp>(errorOfA, minus(b, partOfB));
  Int bits = bitsOf(sum);
  Int isTooFarOut = (bits ^ bitsOf(error)) >> 63;
  return fromBits(compare(CmpFPredicate::ONE, error, zero)
                      .select((bits - isTooFarOut) | 1, bits),
                  getF64Type());
}

/// The instruction multiplies by a reciprocal, which underflows for a huge `b`.
Value FloatExpansion::divideApproximately(Value a, Value b) {
  Int isHuge =
      compare(CmpFPredicate::OGT, make<math::AbsFOp>(b), like(b, 0x1p126));
  Value infinity = make<math::CopySignOp>(like(b, INFINITY), b);
  return make<arith::DivFOp>(a, Value(isHuge.select(infinity, b)));
}

Value FloatExpansion::choose(Value a, Value b) {
  bool isMax = call.has("fmax"), keepsNaN = call.has("nan");
  if (!call.has("xorsign"))
    return extremum(isMax, keepsNaN, a, b);
  Value sign = fromBits(bitsOf(a) ^ bitsOf(b), getFloatType(a));
  a = make<math::AbsFOp>(a);
  b = make<math::AbsFOp>(b);
  return make<math::CopySignOp>(extremum(isMax, keepsNaN, a, b), sign);
}

/// Null if the instruction is unknown.
Value FloatExpansion::compute(ArrayRef<Value> x, bool roundsAgain) {
  StringRef stem = call.words[0];
  if (stem == "add")
    return roundsAgain ? addToOdd(x[0], x[1]) : make<arith::AddFOp>(x[0], x[1]);
  if (stem == "fma")
    return roundsAgain ? addToOdd(make<arith::MulFOp>(x[0], x[1]), x[2])
                       : make<math::FmaOp>(x[0], x[1], x[2]);
  if (stem == "div" && call.has("approx"))
    return divideApproximately(x[0], x[1]);
  if (stem == "rcp")
    return make<arith::DivFOp>(like(x[0], 1), x[0]);
  if (stem == "fmin" || stem == "fmax")
    return choose(x[0], x[1]);
  if (stem == "saturate")
    return x[0];
  StringRef name = llvm::StringSwitch<StringRef>(stem)
                       .Case("mul", "arith.mulf")
                       .Case("div", "arith.divf")
                       .Case("neg", "arith.negf")
                       .Case("fabs", "math.absf")
                       .Case("floor", "math.floor")
                       .Case("ceil", "math.ceil")
                       .Case("trunc", "math.trunc")
                       .Case("round", "math.roundeven")
                       .Case("sqrt", "math.sqrt")
                       .Case("rsqrt", "math.rsqrt")
                       .Case("ex2", "math.exp2")
                       .Case("lg2", "math.log2")
                       .Case("sin", "math.sin")
                       .Case("cos", "math.cos")
                       .Default("");
  if (name.empty())
    return {};
  return OpBuilder::create(getLoc(), getStringAttr(name), x, x[0].getType())
      ->getResult(0);
}

Value FloatExpansion::expand() {
  SmallVector<Value> operands = call.op->getOperands();
  FloatType type = getFloatType(operands[0]);
  // An f64 holds the product of two narrower floats, and their quotient or root
  // closely enough for any second rounding.
  bool roundsAgain = mode != RoundingMode::to_nearest_even ||
                     (call.has("fma") && type.getWidth() < 32);
  if (roundsAgain && type.isF64())
    return {};
  Type wide = roundsAgain || type.isF64() ? getF64Type() : getF32Type();
  for (Value &operand : operands)
    operand = resize(call.has("ftz") ? flush(operand) : operand, wide);
  Value result = compute(operands, roundsAgain);
  if (!result)
    return {};

  if (call.has("relu"))
    result = rectify(result);
  if (call.has("sat") || call.has("saturate")) {
    result =
        extremum(/*isMax=*/true, /*keepsNaN=*/false, result, like(result, 0));
    result = make<arith::MinimumFOp>(result, like(result, 1));
  }
  result = resize(result, type, mode);
  return canonicalize(call.has("ftz") ? flush(result) : result);
}

Value cpu::expandFloatArithmetic(const NVVMIntrinsic &call) {
  Operation *op = call.op;
  if (!op->getNumOperands() || !op->getNumResults())
    return {};
  Type type = op->getResult(0).getType();
  if (!isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(
          getElementTypeOrSelf(type)) ||
      !llvm::all_of(op->getOperandTypes(),
                    [&](Type one) { return one == type; }))
    return {};
  return FloatExpansion(call).expand();
}
