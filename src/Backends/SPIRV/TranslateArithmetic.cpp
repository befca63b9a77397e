// Translates operators, comparisons, casts and the intrinsics that Vulkan has.

#include "Backends/SPIRV/Translator.h"

#include <spirv/unified1/GLSL.std.450.h>

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;
using enum spv::Op;

/// `Value()` if there is no row for `key`.
template <typename Value, size_t N>
static Value lookUp(const std::pair<unsigned, Value> (&table)[N],
                    unsigned key) {
  const auto *row = find_if(table, [&](auto one) { return one.first == key; });
  return row == std::end(table) ? Value() : row->second;
}

static constexpr std::pair<unsigned, spv::Op> operators[] = {
    {Instruction::Add, OpIAdd},
    {Instruction::Sub, OpISub},
    {Instruction::Mul, OpIMul},
    {Instruction::UDiv, OpUDiv},
    {Instruction::SDiv, OpSDiv},
    {Instruction::URem, OpUMod},
    {Instruction::Shl, OpShiftLeftLogical},
    {Instruction::LShr, OpShiftRightLogical},
    {Instruction::AShr, OpShiftRightArithmetic},
    {Instruction::And, OpBitwiseAnd},
    {Instruction::Or, OpBitwiseOr},
    {Instruction::Xor, OpBitwiseXor},
    {Instruction::FAdd, OpFAdd},
    {Instruction::FSub, OpFSub},
    {Instruction::FMul, OpFMul},
    {Instruction::FDiv, OpFDiv},
    {Instruction::FPToUI, OpConvertFToU},
    {Instruction::FPToSI, OpConvertFToS},
    {Instruction::UIToFP, OpConvertUToF},
    {Instruction::SIToFP, OpConvertSToF},
    {Instruction::FPTrunc, OpFConvert},
    {Instruction::FPExt, OpFConvert},
    {Instruction::BitCast, OpBitcast},
    {Instruction::SExt, OpSConvert},
    {Instruction::ZExt, OpUConvert},
    {Instruction::Trunc, OpUConvert},
    {Instruction::PtrToInt, OpUConvert},
    {Instruction::IntToPtr, OpUConvert}};

static constexpr std::pair<unsigned, spv::Op> comparisons[] = {
    {CmpInst::ICMP_EQ, OpIEqual},
    {CmpInst::ICMP_NE, OpINotEqual},
    {CmpInst::ICMP_UGT, OpUGreaterThan},
    {CmpInst::ICMP_UGE, OpUGreaterThanEqual},
    {CmpInst::ICMP_ULT, OpULessThan},
    {CmpInst::ICMP_ULE, OpULessThanEqual},
    {CmpInst::ICMP_SGT, OpSGreaterThan},
    {CmpInst::ICMP_SGE, OpSGreaterThanEqual},
    {CmpInst::ICMP_SLT, OpSLessThan},
    {CmpInst::ICMP_SLE, OpSLessThanEqual},
    {CmpInst::FCMP_OEQ, OpFOrdEqual},
    {CmpInst::FCMP_OGT, OpFOrdGreaterThan},
    {CmpInst::FCMP_OGE, OpFOrdGreaterThanEqual},
    {CmpInst::FCMP_OLT, OpFOrdLessThan},
    {CmpInst::FCMP_OLE, OpFOrdLessThanEqual},
    {CmpInst::FCMP_ONE, OpFOrdNotEqual},
    {CmpInst::FCMP_UEQ, OpFUnordEqual},
    {CmpInst::FCMP_UGT, OpFUnordGreaterThan},
    {CmpInst::FCMP_UGE, OpFUnordGreaterThanEqual},
    {CmpInst::FCMP_ULT, OpFUnordLessThan},
    {CmpInst::FCMP_ULE, OpFUnordLessThanEqual},
    {CmpInst::FCMP_UNE, OpFUnordNotEqual}};

static constexpr std::pair<unsigned, GLSLstd450> functions[] = {
    {Intrinsic::fabs, GLSLstd450FAbs},
    {Intrinsic::floor, GLSLstd450Floor},
    {Intrinsic::ceil, GLSLstd450Ceil},
    {Intrinsic::trunc, GLSLstd450Trunc},
    {Intrinsic::roundeven, GLSLstd450RoundEven},
    {Intrinsic::rint, GLSLstd450RoundEven},
    {Intrinsic::nearbyint, GLSLstd450RoundEven},
    {Intrinsic::sqrt, GLSLstd450Sqrt},
    {Intrinsic::fma, GLSLstd450Fma},
    {Intrinsic::fmuladd, GLSLstd450Fma},
    {Intrinsic::minnum, GLSLstd450NMin},
    {Intrinsic::maxnum, GLSLstd450NMax},
    {Intrinsic::minimumnum, GLSLstd450NMin},
    {Intrinsic::maximumnum, GLSLstd450NMax},
    {Intrinsic::exp, GLSLstd450Exp},
    {Intrinsic::exp2, GLSLstd450Exp2},
    {Intrinsic::log, GLSLstd450Log},
    {Intrinsic::log2, GLSLstd450Log2},
    {Intrinsic::sin, GLSLstd450Sin},
    {Intrinsic::cos, GLSLstd450Cos}};

/// Without NoContraction, a driver may fuse and reassociate float arithmetic.
Id Translator::addNoContraction(Id result, Instruction &instruction) {
  if (isa<FPMathOperator>(instruction) && !instruction.hasAllowContract())
    writer.decorate(result, spv::Decoration::NoContraction);
  return result;
}

Id Translator::translateBinary(BinaryOperator &binary) {
  Type *type = binary.getType();
  unsigned opcode = binary.getOpcode();
  if (type->isIntegerTy(1))
    return emitLike(opcode == Instruction::And  ? OpLogicalAnd
                    : opcode == Instruction::Or ? OpLogicalOr
                                                : OpLogicalNotEqual,
                    binary);
  // Vulkan leaves OpSRem undefined on negative numbers.
  if (opcode == Instruction::SRem) {
    Id multiple =
        emit(OpIMul, type,
             {emitLike(OpSDiv, binary), getValue(binary.getOperand(1))});
    return emit(OpISub, type, {getValue(binary.getOperand(0)), multiple});
  }
  spv::Op op = lookUp(operators, opcode);
  return op == OpNop ? 0 : addNoContraction(emitLike(op, binary), binary);
}

Id Translator::translateComparison(CmpInst &comparison) {
  Type *type = comparison.getType();
  CmpInst::Predicate predicate = comparison.getPredicate();
  if (comparison.getOperand(0)->getType()->isIntegerTy(1))
    return emitLike(predicate == CmpInst::ICMP_EQ ? OpLogicalEqual
                                                  : OpLogicalNotEqual,
                    comparison);
  // Lavapipe 22 gets a signed comparison wrong if one side is an extended i32.
  if (Type *compared = comparison.getOperand(0)->getType();
      kernel.mayBeLavapipe() && comparison.isSigned() &&
      getWidth(compared) == 64) {
    auto flipSign = [&](unsigned i) {
      return emit(
          OpBitwiseXor, compared,
          {getValue(comparison.getOperand(i)), getNumber(compared, INT64_MIN)});
    };
    return emit(lookUp(comparisons, ICmpInst::getUnsignedPredicate(predicate)),
                type, {flipSign(0), flipSign(1)});
  }
  if (spv::Op op = lookUp(comparisons, predicate); op != OpNop)
    return emitLike(op, comparison);
  if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE)
    return getNumber(type, predicate == CmpInst::FCMP_TRUE);

  auto isNan = [&](unsigned i) {
    return emit(OpIsNan, type, {getValue(comparison.getOperand(i))});
  };
  Id isUnordered = emit(OpLogicalOr, type, {isNan(0), isNan(1)});
  return predicate == CmpInst::FCMP_UNO
             ? isUnordered
             : emit(OpLogicalNot, type, {isUnordered});
}

Id Translator::translateCast(CastInst &cast) {
  Type *from = cast.getSrcTy(), *to = cast.getDestTy();
  Id value = getValue(cast.getOperand(0));
  spv::Op op = lookUp(operators, cast.getOpcode());
  if (from->isIntegerTy(1)) {
    int one = isa<SExtInst, SIToFPInst>(cast) ? -1 : 1;
    return emit(OpSelect, to,
                {value,
                 to->isFloatingPointTy() ? getValue(ConstantFP::get(to, one))
                                         : getNumber(to, one),
                 getNumber(to, 0)});
  }
  if (to->isIntegerTy(1)) {
    if (from->isFloatingPointTy()) {
      from = Type::getInt32Ty(cast.getContext());
      value = emit(op, from, {value});
    }
    Id lastBit = emit(OpBitwiseAnd, from, {value, getNumber(from, 1)});
    return emit(OpINotEqual, to, {lastBit, getNumber(from, 0)});
  }
  if (getType(from) == getType(to))
    return value;
  return op == OpNop ? 0 : emitLike(op, cast);
}

Id Translator::translateIntrinsic(CallInst &call) {
  Type *type = call.getType();
  auto apply = [&](GLSLstd450 function, ArrayRef<Word> operands) {
    Words words = {writer.getMathSet(), function};
    append_range(words, operands);
    return emit(OpExtInst, type, words);
  };
  Words arguments;
  for (Value *argument : call.args())
    arguments.emplace_back(getValue(argument));

  // FindUMsb and FindILsb return -1 for zero.
  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::ctpop:
    return emit(OpBitCount, type, arguments);
  case Intrinsic::bitreverse:
    return emit(OpBitReverse, type, arguments);
  case Intrinsic::ctlz:
    return emit(OpISub, type,
                {writer.getWord(31), apply(GLSLstd450FindUMsb, arguments[0])});
  case Intrinsic::cttz:
    return apply(GLSLstd450UMin,
                 {apply(GLSLstd450FindILsb, arguments[0]), writer.getWord(32)});
  default:
    GLSLstd450 function = lookUp(functions, id);
    if (function == GLSLstd450Bad)
      return 0;
    Id result = apply(function, arguments);
    return id == Intrinsic::fma ? addNoContraction(result, call) : result;
  }
}
