// Type legalization, as in SelectionDAG: promotes each illegal scalar type to a
// wider integer, then expands integers of over 64 bits into halves.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
using Parts = SmallVector<Value *, 2>;

/// Replaces each value of an illegal type with one or more parts.
class TypeLegalizer : protected IRBuilder<> {
public:
  explicit TypeLegalizer(Kernel &kernel)
      : IRBuilder(kernel.function.getContext()), kernel(kernel) {}
  virtual ~TypeLegalizer() = default;

  Status run();

protected:
  /// The types of the parts, or none if `type` is to stay.
  virtual SmallVector<Type *, 2> getPartTypes(Type *type) = 0;
  /// The parts of the result, or the result itself if its type is legal. Empty
  /// if the instruction is unsupported.
  virtual Parts rewrite(Instruction &instruction) = 0;

  bool isReplaced(const Value *value) {
    return !getPartTypes(value->getType()).empty();
  }
  /// A value of a legal type is its own only part.
  Parts getParts(Value *value);

  Kernel &kernel;

private:
  Parts rewriteAny(Instruction &instruction);

  DenseMap<Value *, Parts> replacements;
};

/// Promoted values are kept zero-extended.
class Promoter : public TypeLegalizer {
public:
  using TypeLegalizer::TypeLegalizer;

private:
  SmallVector<Type *, 2> getPartTypes(Type *type) override;
  Parts rewrite(Instruction &instruction) override;

  Value *promote(Instruction &instruction, Type *to);
  Value *get(Value *value, bool isSigned);
};

class Expander : public TypeLegalizer {
public:
  Expander(Kernel &kernel, unsigned width)
      : TypeLegalizer(kernel), bits(width / 2), half(getIntNTy(bits)) {}

private:
  SmallVector<Type *, 2> getPartTypes(Type *type) override {
    return SmallVector<Type *, 2>(type->isIntegerTy(2 * bits) ? 2 : 0, half);
  }
  Parts rewrite(Instruction &instruction) override;

  Parts compute(Instruction::BinaryOps opcode, const Parts &x, const Parts &y);
  Parts shift(Instruction::BinaryOps opcode, const Parts &x, Value *amount);
  Value *multiplyHigh(Value *x, Value *y);

  unsigned bits;
  IntegerType *half;
};
} // namespace

Parts TypeLegalizer::getParts(Value *value) {
  if (!isReplaced(value))
    return {value};
  if (!isa<Constant>(value))
    return replacements.lookup(value);
  APInt bits;
  if (auto *integer = dyn_cast<ConstantInt>(value))
    bits = integer->getValue();
  else if (auto *number = dyn_cast<ConstantFP>(value))
    bits = number->getValue().bitcastToAPInt();
  Parts parts;
  for (Type *type : getPartTypes(value->getType())) {
    unsigned width = type->getIntegerBitWidth();
    parts.push_back(getInt(bits.zextOrTrunc(width)));
    bits.lshrInPlace(std::min(width, bits.getBitWidth()));
  }
  return parts;
}

Parts TypeLegalizer::rewriteAny(Instruction &instruction) {
  if (isa<FreezeInst>(instruction))
    return getParts(instruction.getOperand(0));
  Parts parts;
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    for (Type *type : getPartTypes(phi->getType()))
      parts.push_back(CreatePHI(type, phi->getNumIncomingValues()));
    return parts;
  }
  if (auto *choice = dyn_cast<SelectInst>(&instruction)) {
    for (auto [left, right] : zip_equal(getParts(choice->getTrueValue()),
                                        getParts(choice->getFalseValue())))
      parts.push_back(CreateSelect(choice->getCondition(), left, right));
    return parts;
  }
  return rewrite(instruction);
}

Status TypeLegalizer::run() {
  SmallVector<Instruction *> old;
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel.function))
    for (Instruction &instruction : *block)
      if (isReplaced(&instruction) ||
          any_of(instruction.operand_values(),
                 [&](Value *operand) { return isReplaced(operand); }))
        old.push_back(&instruction);

  for (Instruction *instruction : old) {
    SetInsertPoint(instruction);
    Parts parts = rewriteAny(*instruction);
    if (parts.empty()) {
      std::string what = concat("'", instruction->getOpcodeName(), "' on ");
      raw_string_ostream(what)
          << *(isReplaced(instruction) ? instruction
                                       : instruction->getOperand(0))
                  ->getType();
      return kernel.refuse(*instruction, what);
    }
    if (isReplaced(instruction))
      replacements[instruction] = parts;
    else
      instruction->replaceAllUsesWith(parts.front());
  }
  for (Instruction *instruction : old)
    if (auto *phi = dyn_cast<PHINode>(instruction))
      for (auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
        for (auto [whole, part] : zip_equal(getParts(phi), getParts(value)))
          cast<PHINode>(whole)->addIncoming(part, from);
  for_each(old, std::mem_fn(&Instruction::dropAllReferences));
  for_each(old, std::mem_fn(&Instruction::eraseFromParent));
  return {};
}

SmallVector<Type *, 2> Promoter::getPartTypes(Type *type) {
  if ((!type->isIntegerTy() && !type->isFloatingPointTy()) ||
      kernel.isNative(type))
    return {};
  Type *wide = getIntNTy(
      std::max<unsigned>(32, PowerOf2Ceil(type->getScalarSizeInBits())));
  return SmallVector<Type *, 2>(wide != type, wide);
}

Value *Promoter::get(Value *value, bool isSigned) {
  Value *wide = getParts(value).front();
  unsigned spare = wide->getType()->getScalarSizeInBits() -
                   value->getType()->getScalarSizeInBits();
  return isSigned && spare ? CreateAShr(CreateShl(wide, spare), spare) : wide;
}

/// The result's high bits are unspecified. Null if unsupported.
Value *Promoter::promote(Instruction &instruction, Type *to) {
  unsigned opcode = instruction.getOpcode();
  auto *comparison = dyn_cast<ICmpInst>(&instruction);
  bool isSigned = (comparison && comparison->isSigned()) ||
                  is_contained<unsigned>({Instruction::SDiv, Instruction::SRem,
                                          Instruction::AShr, Instruction::SExt,
                                          Instruction::SIToFP},
                                         opcode);
  if (!isa<BinaryOperator, ICmpInst, CastInst>(instruction))
    return nullptr;
  Value *x = get(instruction.getOperand(0), isSigned);
  if (isa<BitCastInst>(instruction)) {
    x = CreateBitCast(x, getIntNTy(x->getType()->getScalarSizeInBits()));
    return CreateBitCast(
        CreateZExtOrTrunc(x, getIntNTy(to->getScalarSizeInBits())), to);
  }
  auto isSoftFloat = [&](Value *value) {
    return isReplaced(value) && value->getType()->isFloatingPointTy();
  };
  if (isSoftFloat(&instruction) || isSoftFloat(instruction.getOperand(0)))
    return nullptr;
  if (isa<TruncInst, ZExtInst, SExtInst>(instruction))
    return CreateIntCast(x, to, isSigned);
  if (isa<CastInst>(instruction))
    return CreateCast(Instruction::CastOps(opcode), x, to);
  Value *y = get(instruction.getOperand(1), isSigned && !instruction.isShift());
  return comparison ? CreateICmp(comparison->getPredicate(), x, y)
                    : CreateBinOp(Instruction::BinaryOps(opcode), x, y);
}

Parts Promoter::rewrite(Instruction &instruction) {
  Type *type = instruction.getType();
  Type *to = isReplaced(&instruction) ? getPartTypes(type).front() : type;
  Value *result = promote(instruction, to);
  if (!result)
    return {};
  if (to == type)
    return {result};
  return {CreateAnd(result, APInt::getLowBitsSet(to->getScalarSizeInBits(),
                                                 type->getScalarSizeInBits()))};
}

Value *Expander::multiplyHigh(Value *x, Value *y) {
  APInt mask = APInt::getLowBitsSet(bits, bits / 2);
  auto low = [&](Value *value) { return CreateAnd(value, mask); };
  auto high = [&](Value *value) { return CreateLShr(value, bits / 2); };
  auto multiplyAdd = [&](Value *left, Value *right, Value *addend) {
    return CreateAdd(CreateMul(left, right), addend);
  };
  Value *x0 = low(x), *x1 = high(x), *y0 = low(y), *y1 = high(y);
  Value *first = multiplyAdd(x1, y0, high(CreateMul(x0, y0)));
  Value *second = multiplyAdd(x0, y1, low(first));
  Value *third = multiplyAdd(x1, y1, high(first));
  return CreateAdd(third, high(second));
}

Parts Expander::shift(Instruction::BinaryOps opcode, const Parts &x,
                      Value *amount) {
  bool isLeft = opcode == Instruction::Shl;
  // Bits leave the half `from` and enter the half `to`.
  Value *from = x[!isLeft], *to = x[isLeft];
  auto forward = isLeft ? Instruction::Shl : Instruction::LShr;
  auto back = isLeft ? Instruction::LShr : Instruction::Shl;
  Value *rest = CreateAnd(amount, bits - 1);
  // In two steps, since a shift by the whole width is undefined.
  Value *crossing = CreateBinOp(back, from, ConstantInt::get(half, 1));
  crossing = CreateBinOp(back, crossing, CreateXor(rest, bits - 1));
  Value *joined = CreateOr(CreateBinOp(forward, to, rest), crossing);
  Value *shifted = CreateBinOp(opcode, from, rest);
  Value *fill = opcode == Instruction::AShr ? CreateAShr(from, bits - 1)
                                            : ConstantInt::get(half, 0);
  Value *isShort = CreateICmpEQ(amount, rest);
  Parts parts(2);
  parts[!isLeft] = CreateSelect(isShort, shifted, fill);
  parts[isLeft] = CreateSelect(isShort, joined, shifted);
  return parts;
}

Parts Expander::compute(Instruction::BinaryOps opcode, const Parts &x,
                        const Parts &y) {
  if (Instruction::isShift(opcode))
    return shift(opcode, x, y[0]);
  Value *low = CreateBinOp(opcode, x[0], y[0]);
  if (opcode == Instruction::Mul) {
    Value *high = multiplyHigh(x[0], y[0]);
    high = CreateAdd(high, CreateMul(x[0], y[1]));
    return {low, CreateAdd(high, CreateMul(x[1], y[0]))};
  }
  Value *high = CreateBinOp(opcode, x[1], y[1]);
  if (Instruction::isBitwiseLogicOp(opcode))
    return {low, high};
  Value *carry = opcode == Instruction::Add ? CreateICmpULT(low, x[0])
                                            : CreateICmpULT(x[0], y[0]);
  return {low, CreateBinOp(opcode, high, CreateZExt(carry, half))};
}

Parts Expander::rewrite(Instruction &instruction) {
  if (instruction.isIntDivRem() ||
      !isa<BinaryOperator, ICmpInst, TruncInst, ZExtInst, SExtInst>(
          instruction))
    return {};
  Parts x = getParts(instruction.getOperand(0));
  if (isa<TruncInst>(instruction))
    return {CreateTrunc(x[0], instruction.getType())};
  if (isa<ZExtInst>(instruction))
    return {CreateZExt(x[0], half), ConstantInt::get(half, 0)};
  if (isa<SExtInst>(instruction)) {
    Value *low = CreateSExt(x[0], half);
    return {low, CreateAShr(low, bits - 1)};
  }
  Parts y = getParts(instruction.getOperand(1));
  auto *comparison = dyn_cast<ICmpInst>(&instruction);
  if (!comparison)
    return compute(cast<BinaryOperator>(instruction).getOpcode(), x, y);
  Value *low = CreateICmp(comparison->getUnsignedPredicate(), x[0], y[0]);
  Value *high = CreateICmp(comparison->getPredicate(), x[1], y[1]);
  return {CreateSelect(CreateICmpEQ(x[1], y[1]), low, high)};
}

/// SPIR-V's booleans have logic, but neither arithmetic nor order.
static void widenBooleans(Function &function) {
  for (Instruction *narrow : collectAll<BinaryOperator, ICmpInst>(function)) {
    auto *comparison = dyn_cast<ICmpInst>(narrow);
    if (!narrow->getOperand(0)->getType()->isIntegerTy(1) ||
        narrow->isBitwiseLogicOp() || (comparison && comparison->isEquality()))
      continue;
    IRBuilder<> builder(narrow);
    Instruction *wide = narrow->clone();
    wide->dropPoisonGeneratingFlags();
    // Sign extension preserves signed and unsigned order, and the low bit.
    for (Use &operand : wide->operands())
      operand.set(narrow->isShift() && operand.getOperandNo()
                      ? builder.getInt32(0)
                      : builder.CreateSExt(operand, builder.getInt32Ty()));
    if (!comparison)
      wide->mutateType(builder.getInt32Ty());
    replaceWith(narrow,
                builder.CreateTrunc(builder.Insert(wide), narrow->getType()));
  }
}

Status vulkan::legalizeTypes(Kernel &kernel) {
  Function &function = kernel.function;
  EliminateUnreachableBlocks(function);
  widenBooleans(function);
  GPURUNNER_TRY(Promoter(kernel).run());
  unsigned widest = 0;
  for (Instruction &instruction : instructions(function))
    widest = std::max(widest, instruction.getType()->getScalarSizeInBits());
  for (unsigned width = widest; width > 64; width /= 2)
    GPURUNNER_TRY(Expander(kernel, width).run());
  runPasses(function, "early-cse,instsimplify,adce");
  return {};
}
