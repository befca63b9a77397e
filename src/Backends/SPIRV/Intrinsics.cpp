// Expands the intrinsics that SPIR-V lacks, or has for 32 bits only, to plain
// arithmetic of any width.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

#include <cmath>

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
class Expansion : IRBuilder<> {
public:
  explicit Expansion(IntrinsicInst *call)
      : IRBuilder(call), call(call), id(call->getIntrinsicID()),
        x(call->getArgOperand(0)),
        y(call->arg_size() > 1 ? call->getArgOperand(1) : nullptr),
        type(x->getType()), width(type->getScalarSizeInBits()) {}

  /// Null if the intrinsic is to stay.
  Value *run();

private:
  Value *expandOnIntegers();
  Value *countBits();
  Value *reverse(unsigned groupBits);
  Value *funnelShift();
  /// The wrapped result, and whether it overflowed.
  std::pair<Value *, Value *> computeChecked(BinaryOpIntrinsic &checked);
  Value *saturate(BinaryOpIntrinsic &saturating);

  Value *expandOnFloats();
  Value *copySign(Value *magnitude, Value *sign);
  Value *expandMinMax(bool isMaximum);
  Value *classify(FPClassTest test);
  Value *convertSaturating(bool isSigned);

  Value *bitsOf(Value *value) { return CreateBitCast(value, getIntNTy(width)); }

  IntrinsicInst *call;
  Intrinsic::ID id;
  /// The first two arguments, and the type of the first.
  Value *x, *y;
  Type *type;
  unsigned width;
};
} // namespace

Value *Expansion::countBits() {
  SmallVector<Value *> words = splitBits(*this, x, 32);
  if (id == Intrinsic::cttz)
    std::ranges::reverse(words);
  // For ctlz and cttz, a nonzero word restarts the count.
  Value *count = getInt32(0);
  for (Value *word : words) {
    if (id == Intrinsic::ctpop) {
      count = CreateAdd(count, CreateUnaryIntrinsic(id, word));
      continue;
    }
    count = CreateSelect(CreateIsNull(word), CreateAdd(count, getInt32(32)),
                         CreateBinaryIntrinsic(id, word, getFalse()));
  }
  if (id == Intrinsic::ctlz)
    count = CreateSub(count, getInt32(32 * words.size() - width));
  if (id == Intrinsic::cttz)
    count = CreateSelect(CreateIsNull(x), getInt32(width), count);
  return CreateZExtOrTrunc(count, type);
}

Value *Expansion::reverse(unsigned groupBits) {
  SmallVector<Value *> groups = splitBits(*this, x, groupBits);
  std::ranges::reverse(groups);
  return joinBits(*this, groups, type);
}

Value *Expansion::funnelShift() {
  Value *size = ConstantInt::get(type, width);
  Value *amount = CreateURem(call->getArgOperand(2), size);
  Value *rest = CreateSub(size, amount);
  bool isLeft = id == Intrinsic::fshl;
  Value *high = CreateShl(x, isLeft ? amount : rest);
  Value *both = CreateOr(high, CreateLShr(y, isLeft ? rest : amount));
  return CreateSelect(CreateIsNull(amount), isLeft ? x : y, both);
}

std::pair<Value *, Value *>
Expansion::computeChecked(BinaryOpIntrinsic &checked) {
  bool isSigned = checked.isSigned();
  Instruction::BinaryOps opcode = checked.getBinaryOp();
  Value *result = CreateBinOp(opcode, x, y);
  if (opcode == Instruction::Mul) {
    auto widen = [&](Value *value) {
      return CreateIntCast(value, getIntNTy(2 * width), isSigned);
    };
    Value *wideX = widen(x), *exact = CreateMul(wideX, widen(y));
    return {result, CreateICmpNE(exact, widen(result))};
  }
  bool isSum = opcode == Instruction::Add;
  if (!isSigned)
    return {result, isSum ? CreateICmpULT(result, x) : CreateICmpULT(x, y)};
  Value *wentDown = isSum ? CreateICmpSLT(result, x) : CreateICmpSGT(result, x);
  return {result, CreateXor(wentDown, CreateIsNeg(y))};
}

Value *Expansion::saturate(BinaryOpIntrinsic &saturating) {
  auto [result, overflows] = computeChecked(saturating);
  Value *limit = saturating.getBinaryOp() == Instruction::Add
                     ? getInt(APInt::getMaxValue(width))
                     : getInt(APInt::getZero(width));
  if (saturating.isSigned())
    limit =
        CreateSelect(CreateIsNeg(x), getInt(APInt::getSignedMinValue(width)),
                     getInt(APInt::getSignedMaxValue(width)));
  return CreateSelect(overflows, limit, result);
}

Value *Expansion::expandOnIntegers() {
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(call))
    return CreateSelect(CreateICmp(extreme->getPredicate(), x, y), x, y);
  if (auto *saturating = dyn_cast<SaturatingInst>(call))
    return saturate(*saturating);
  if (auto *checked = dyn_cast<WithOverflowInst>(call)) {
    auto [result, overflows] = computeChecked(*checked);
    return CreateInsertValue(
        CreateInsertValue(PoisonValue::get(call->getType()), result, 0),
        overflows, 1);
  }
  if (auto *order = dyn_cast<CmpIntrinsic>(call)) {
    auto holds = [&](CmpInst::Predicate predicate) {
      return CreateZExt(CreateICmp(predicate, x, y), call->getType());
    };
    Value *isGreater = holds(order->getGTPredicate());
    return CreateSub(isGreater, holds(order->getLTPredicate()));
  }
  switch (id) {
  case Intrinsic::abs: {
    Value *negated = CreateNeg(x);
    return CreateSelect(CreateIsNeg(x), negated, x);
  }
  case Intrinsic::ctlz:
  case Intrinsic::ctpop:
  case Intrinsic::cttz:
    return width == 32 ? nullptr : countBits();
  case Intrinsic::bitreverse:
    return width == 32 ? nullptr : reverse(1);
  case Intrinsic::bswap:
    return reverse(8);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift();
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
    return x;
  default:
    return nullptr;
  }
}

Value *Expansion::copySign(Value *magnitude, Value *sign) {
  APInt mask = APInt::getSignMask(width);
  Value *rest = CreateAnd(bitsOf(magnitude), ~mask);
  return CreateBitCast(CreateOr(rest, CreateAnd(bitsOf(sign), mask)), type);
}

/// Propagates NaN, and orders -0 before +0.
Value *Expansion::expandMinMax(bool isMaximum) {
  Value *left = bitsOf(x), *right = bitsOf(y);
  Value *ofEquals = isMaximum ? CreateAnd(left, right) : CreateOr(left, right);
  Value *result = CreateSelect(
      isMaximum ? CreateFCmpOGT(x, y) : CreateFCmpOLT(x, y), left, right);
  result = CreateSelect(CreateFCmpOEQ(x, y), ofEquals, result);
  return CreateBitCast(CreateSelect(CreateFCmpUNO(x, x), left, result), type);
}

Value *Expansion::classify(FPClassTest test) {
  const fltSemantics &semantics = type->getFltSemantics();
  APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  APInt signMask = APInt::getSignMask(width);
  // Each class is a range of magnitudes, which ends where the next begins.
  const std::pair<FPClassTest, APInt> classes[] = {
      {fcZero, APInt(width, 0)},
      {fcSubnormal, APInt(width, 1)},
      {fcNormal, APFloat::getSmallestNormalized(semantics).bitcastToAPInt()},
      {fcInf, infinity},
      {fcSNan, infinity + 1},
      {fcQNan, APFloat::getQNaN(semantics).bitcastToAPInt()},
      {fcNone, signMask}};
  Value *magnitude = CreateAnd(bitsOf(x), ~signMask), *result = getFalse();
  for (auto [own, next] : zip(classes, drop_begin(classes))) {
    FPClassTest wanted = test & own.first;
    if (!wanted)
      continue;
    Value *holds = CreateICmpULT(CreateSub(magnitude, getInt(own.second)),
                                 getInt(next.second - own.second));
    if (wanted != own.first)
      holds = CreateAnd(holds, wanted & fcNegative ? CreateIsNeg(bitsOf(x))
                                                   : CreateIsNotNeg(bitsOf(x)));
    result = CreateOr(result, holds);
  }
  return result;
}

Value *Expansion::convertSaturating(bool isSigned) {
  Type *to = call->getType();
  unsigned bits = to->getIntegerBitWidth();
  double end = std::ldexp(1, int(bits) - isSigned);
  APInt most =
      isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  Value *result = isSigned ? CreateFPToSI(x, to) : CreateFPToUI(x, to);
  result = CreateSelect(CreateFCmpOGE(x, ConstantFP::get(type, end)),
                        getInt(most), result);
  result =
      CreateSelect(CreateFCmpOLE(x, ConstantFP::get(type, isSigned ? -end : 0)),
                   getInt(~most), result);
  return CreateSelect(CreateFCmpUNO(x, x), getIntN(bits, 0), result);
}

Value *Expansion::expandOnFloats() {
  switch (id) {
  case Intrinsic::copysign:
    return copySign(x, y);
  case Intrinsic::maximum:
  case Intrinsic::minimum:
    return expandMinMax(id == Intrinsic::maximum);
  case Intrinsic::round: {
    APFloat almostHalf(type->getFltSemantics(), "0.5");
    almostHalf.next(/*nextDown=*/true);
    return CreateUnaryIntrinsic(
        Intrinsic::trunc,
        CreateFAdd(x, copySign(ConstantFP::get(type, almostHalf), x)));
  }
  case Intrinsic::is_fpclass:
    return classify(FPClassTest(cast<ConstantInt>(y)->getZExtValue()));
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return convertSaturating(id == Intrinsic::fptosi_sat);
  case Intrinsic::canonicalize:
    return x;
  default:
    return nullptr;
  }
}

Value *Expansion::run() {
  return type->isIntegerTy()         ? expandOnIntegers()
         : type->isFloatingPointTy() ? expandOnFloats()
                                     : nullptr;
}

static void expandCalls(Function &function) {
  for (IntrinsicInst *call : collectAll<IntrinsicInst>(function))
    if (Value *result = call->arg_empty() ? nullptr : Expansion(call).run())
      replaceWith(call, result);
}

/// For integers of over 32 bits.
static void expandWideDivision(BinaryOperator *division) {
  unsigned opcode = division->getOpcode();
  bool isQuotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  if (division->getType()->getIntegerBitWidth() > 64) {
    (isQuotient ? expandDivision : expandRemainder)(division);
    return;
  }
  IRBuilder<> builder(division);
  Type *word = builder.getInt64Ty();
  Value *x = builder.CreateIntCast(division->getOperand(0), word, isSigned);
  Value *y = builder.CreateIntCast(division->getOperand(1), word, isSigned);
  Value *result = createCall(
      builder, isSigned ? "__gpurunner_divide_i64" : "__gpurunner_divide_u64",
      word, {x, y});
  if (!isQuotient)
    result = builder.CreateSub(x, builder.CreateMul(result, y));
  replaceWith(division, builder.CreateTrunc(result, division->getType()));
}

void vulkan::expandIntrinsics(Kernel &kernel) {
  Function &function = kernel.function;
  // Twice: funnel shifts expand to divisions, and wide divisions to ctlz.
  expandCalls(function);
  for (BinaryOperator *division : collectAll<BinaryOperator>(function))
    if (division->isIntDivRem() &&
        division->getType()->getIntegerBitWidth() > 32)
      expandWideDivision(division);
  inlineDeviceLibrary(function);
  expandCalls(function);
  runPasses(function, "instsimplify,adce");
}
