// AMD's conversions to and from packed small floats. An op's name says what it
// does: `cvt[.scalef32][.sr][.PACKING].TO.FROM`.

#include "Backends/CPU/AMDEmitter.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

namespace {
class Conversion {
public:
  explicit Conversion(AMDEmitter &emit);
  Value widen();
  Value narrow();

  /// The small type at either end, or null.
  FloatType to, from;
  /// The field of the packed word that is converted, and its width.
  uint64_t field = 0, fieldWidth = 0;

private:
  FloatType findSmallType(StringRef name);
  Value gatherSources();
  Value roundStochastically(Value values, Value seed);

  AMDEmitter &emit;
  /// Those that have not been given a role yet.
  SmallVector<Value> operands;
  bool isStochastic;
  /// Of f32, for all the elements that are converted.
  VectorType floats;
  Value scale;
};
} // namespace

FloatType Conversion::findSmallType(StringRef name) {
  bool isFNUZ = emit.generation == CDNA3;
  return llvm::StringSwitch<FloatType>(name)
      .Case("fp8", isFNUZ ? FloatType(emit.getType<Float8E4M3FNUZType>())
                          : emit.getType<Float8E4M3FNType>())
      .Case("bf8", isFNUZ ? FloatType(emit.getType<Float8E5M2FNUZType>())
                          : emit.getType<Float8E5M2Type>())
      .Case("fp6", emit.getType<Float6E2M3FNType>())
      .Case("bf6", emit.getType<Float6E3M2FNType>())
      .Case("fp4", emit.getType<Float4E2M1FNType>())
      .Default({});
}

Conversion::Conversion(AMDEmitter &emit)
    : emit(emit), operands(emit.op->getOperands()),
      isStochastic(emit.name.contains(".sr.")) {
  auto [rest, last] = emit.name.rsplit('.');
  from = findSmallType(last);
  to = findSmallType(rest.rsplit('.').second);
  int64_t count = rest.contains(".pk.") ? 2 : rest.contains("pk") ? 32 : 1;
  floats = VectorType::get(count, emit.getF32Type());
  fieldWidth = count * (to ? to : from).getWidth();
  for (StringRef name : {"byteSel", "wordSel", to ? "dstLoHiSel" : "srcLoHiSel",
                         to ? "dstSelIndex" : "srcSelIndex"})
    if (auto selector = emit.op->getAttrOfType<IntegerAttr>(name))
      field = selector.getValue().getZExtValue();
  // Only the exponent of a scale counts.
  if (rest.contains("scale"))
    scale = emit.splat(
        emit.decodeScale(emit.bitsOf(operands.pop_back_val()) >> 23), floats);
}

Value Conversion::widen() {
  Int bits = emit.toInteger(operands.back()) >> field * fieldWidth;
  Value values = emit.unpackFloats(bits, from, floats.getNumElements());
  if (scale)
    values = emit.make<arith::MulFOp>(values, scale);
  Type type = emit.op->getResult(0).getType();
  if (Type element = getElementTypeOrSelf(type); scale && !element.isF32())
    values = emit.make<arith::TruncFOp>(floats.clone(element), values);
  if (floats.getNumElements() > 1)
    return values;
  Value one = vector::ExtractOp::create(emit, values, 0);
  if (auto half = emit.op->getAttrOfType<BoolAttr>("dstLoHiSel"))
    return vector::InsertOp::create(emit, one, operands.front(),
                                    int64_t(half.getValue()));
  return one;
}

/// Two sources are interleaved.
Value Conversion::gatherSources() {
  for (Value &source : operands)
    if (!isa<VectorType>(source.getType()))
      source = emit.splat(source, VectorType::get(1, source.getType()));
  Value values = operands.front();
  if (operands.size() == 2)
    values = vector::InterleaveOp::create(emit, values, operands.back());
  return values.getType() == floats ? values
                                    : emit.make<arith::ExtFOp>(floats, values);
}

/// Adds `seed` / 2^32 of an ulp to each magnitude, and rounds that down.
Value Conversion::roundStochastically(Value values, Value seed) {
  const llvm::fltSemantics &semantics = to.getFloatSemantics();
  int64_t leastExponent = APFloat::semanticsMinExponent(semantics) + 127;
  Int exponent = emit.bitsOf(values) >> 23 & 0xff;
  exponent = exponent.lt(leastExponent).select(leastExponent, exponent);
  exponent = exponent - (APFloat::semanticsPrecision(semantics) - 1);

  // In f64, each step is exact.
  Type doubles = floats.clone(emit.getF64Type());
  Value exact = emit.make<arith::ExtFOp>(doubles, values);
  Value ulp = emit.make<arith::ExtFOp>(
      doubles, emit.fromBits(exponent << 23, emit.getF32Type()));
  Value noise = emit.make<arith::MulFOp>(
      emit.make<arith::UIToFPOp>(emit.getF64Type(), seed),
      emit.make<arith::ConstantOp>(emit.getF64FloatAttr(0x1p-32)));
  Value ulps = emit.make<arith::DivFOp>(emit.make<math::AbsFOp>(exact), ulp);
  ulps = emit.make<math::FloorOp>(
      emit.make<arith::AddFOp>(ulps, emit.splat(noise, doubles)));
  return emit.make<math::CopySignOp>(emit.make<arith::MulFOp>(ulps, ulp),
                                     exact);
}

Value Conversion::narrow() {
  Type type = emit.op->getResult(0).getType();
  Int packed = emit.constant(emit.getIntegerType(getRegisterWidth(type)), 0);
  if (fieldWidth < 32) {
    Value *old = scale ? operands.begin() : operands.end() - 1;
    packed =
        emit.toInteger(*old) &
        ~(llvm::maskTrailingOnes<uint32_t>(fieldWidth) << field * fieldWidth);
    operands.erase(old);
  }
  Value seed = isStochastic ? operands.pop_back_val() : Value();
  Value values = gatherSources();
  if (scale)
    values = emit.make<arith::DivFOp>(values, scale);
  if (seed)
    values = roundStochastically(values, seed);
  Int codes =
      emit.bitsOf(arith::TruncFOp::create(emit, floats.clone(to), values));

  auto elements = vector::ToElementsOp::create(emit, codes.toBits(32));
  for (auto [i, code] : llvm::enumerate(elements.getResults()))
    packed = packed | emit.wrap(code).to(Value(packed).getType())
                          << (field * fieldWidth + i * to.getWidth());
  return emit.fromInteger(packed, type);
}

static Value packTowardZero(AMDEmitter &emit) {
  Value pair = vector::FromElementsOp::create(
      emit, VectorType::get(2, emit.getF32Type()), emit.op->getOperands());
  auto halves = arith::TruncFOp::create(
      emit, VectorType::get(2, emit.getF16Type()), pair);
  halves.setRoundingmode(arith::RoundingMode::toward_zero);
  return halves;
}

AMDEmitter::Expansion cpu::expandAMDConversion(AMDEmitter &emit) {
  if (emit.name == "cvt.pkrtz")
    return packTowardZero(emit);
  Conversion conversion(emit);
  if (conversion.field && conversion.field * conversion.fieldWidth >= 32)
    return emit.op->emitOpError("selects bits beyond the 32 of its word");
  if (conversion.from)
    return conversion.widen();
  if (!getRegisterWidth(emit.op->getResult(0).getType()))
    return emit.op->emitOpError("needs a result of type i32");
  return conversion.narrow();
}
