// Scalarization: splits all aggregates, and all vectors except in loads and
// stores. SPIR-V's vectors are too short for MLIR's, and GPUs are scalar.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static const DataLayout &getLayout(IRBuilderBase &builder) {
  return builder.GetInsertBlock()->getDataLayout();
}

static unsigned countElements(Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

/// Bits `low` and up of the integers in `pieces`, taken as one number.
static Value *extractBits(IRBuilderBase &builder, ArrayRef<Value *> pieces,
                          unsigned low, unsigned width) {
  unsigned size = pieces.front()->getType()->getIntegerBitWidth();
  Value *result = nullptr;
  for (unsigned i = low / size; i < pieces.size() && i * size < low + width;
       ++i) {
    Value *part = pieces[i];
    if (i * size < low)
      part = builder.CreateLShr(part, low - i * size);
    part = builder.CreateZExtOrTrunc(part, builder.getIntNTy(width));
    if (i * size > low)
      part = builder.CreateShl(part, i * size - low);
    result = result ? builder.CreateOr(result, part) : part;
  }
  return result;
}

SmallVector<Value *> vulkan::splitBits(IRBuilderBase &builder, Value *value,
                                       unsigned width) {
  Type *type = value->getType();
  unsigned size = getLayout(builder).getTypeSizeInBits(type->getScalarType());
  SmallVector<Value *> elements, pieces;
  for (unsigned i : seq(countElements(type)))
    elements.push_back(builder.CreateBitOrPointerCast(
        type->isVectorTy() ? builder.CreateExtractElement(value, i) : value,
        builder.getIntNTy(size)));
  for (unsigned low = 0; low < size * elements.size(); low += width)
    pieces.push_back(extractBits(builder, elements, low, width));
  return pieces;
}

Value *vulkan::joinBits(IRBuilderBase &builder, ArrayRef<Value *> pieces,
                        Type *type) {
  unsigned size = getLayout(builder).getTypeSizeInBits(type->getScalarType());
  Value *result = PoisonValue::get(type);
  for (unsigned i : seq(countElements(type))) {
    Value *element = builder.CreateBitOrPointerCast(
        extractBits(builder, pieces, i * size, size), type->getScalarType());
    result = type->isVectorTy()
                 ? builder.CreateInsertElement(result, element, i)
                 : element;
  }
  return result;
}

/// Expands a memcpy, memmove or memset to a loop over the widest unit that its
/// length and alignment allow.
static void expandTransfer(MemIntrinsic *transfer) {
  auto *copy = dyn_cast<MemTransferInst>(transfer);
  Value *to = transfer->getRawDest(), *length = transfer->getLength();
  Align unit = std::min(Align(4), transfer->getDestAlign().valueOrOne());
  if (copy)
    unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  unsigned zeros = computeKnownBits(length, transfer->getDataLayout())
                       .countMinTrailingZeros();
  unit = std::min(unit, Align(1 << std::min(zeros, 2U)));

  IRBuilder<> builder(transfer);
  Type *type = builder.getIntNTy(8 * unit.value());
  Value *count = builder.CreateLShr(length, Log2(unit));
  Instruction *body = SplitBlockAndInsertIfThen(
      builder.CreateIsNotNull(count), transfer, /*Unreachable=*/false);
  auto [inside, i] =
      SplitBlockAndInsertSimpleForLoop(count, body->getIterator());
  builder.SetInsertPoint(inside);
  builder.SetCurrentDebugLocation(transfer->getDebugLoc());
  if (isa<MemMoveInst>(transfer)) {
    Value *isDownward = builder.CreateICmpUGT(
        builder.CreatePtrToInt(to, builder.getInt64Ty()),
        builder.CreatePtrToInt(copy->getRawSource(), builder.getInt64Ty()));
    i = builder.CreateSelect(isDownward,
                             builder.CreateAdd(count, builder.CreateNot(i)), i);
  }
  Value *value =
      copy ? builder.CreateAlignedLoad(
                 type, builder.CreateGEP(type, copy->getRawSource(), i), unit)
           : joinBits(builder,
                      SmallVector<Value *>(
                          unit.value(), cast<MemSetInst>(transfer)->getValue()),
                      type);
  builder.CreateAlignedStore(value, builder.CreateGEP(type, to, i), unit);
  transfer->eraseFromParent();
}

static void expandReduction(IntrinsicInst *call) {
  auto *masked = dyn_cast<VPReductionIntrinsic>(call);
  Intrinsic::ID id =
      masked ? *masked->getFunctionalIntrinsicID() : call->getIntrinsicID();
  IRBuilder<> builder(call);
  if (isa<FPMathOperator>(call))
    builder.setFastMathFlags(call->getFastMathFlags());
  StringRef name = Intrinsic::getBaseName(id);
  bool isMinMax = name.contains("min") || name.contains("max");
  auto combine = [&](Value *left, Value *right) {
    if (!isMinMax)
      return builder.CreateBinOp(
          Instruction::BinaryOps(getArithmeticReductionInstruction(id)), left,
          right);
    return builder.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id),
                                         left, right);
  };
  bool hasStart = call->arg_size() > 1;
  Value *vector = call->getArgOperand(hasStart);
  Value *total = hasStart ? call->getArgOperand(0) : nullptr;
  for (unsigned i : seq(countElements(vector->getType()))) {
    Value *element = builder.CreateExtractElement(vector, i);
    Value *next = total ? combine(total, element) : element;
    if (masked) {
      Value *isWithin = builder.CreateICmpUGT(masked->getVectorLengthParam(),
                                              builder.getInt32(i));
      Value *counts = builder.CreateAnd(
          builder.CreateExtractElement(masked->getMaskParam(), i), isWithin);
      next = builder.CreateSelect(counts, next, total);
    }
    total = next;
  }
  replaceWith(call, total);
}

/// Splits an instruction on an aggregate into one per member. The new
/// instructions are added to `work`, since members may be aggregates too.
static void splitAggregate(Instruction *whole, Type *type,
                           SmallVectorImpl<Instruction *> &work) {
  auto *phi = dyn_cast<PHINode>(whole);
  IRBuilder<> builder(whole), after(whole);
  if (phi)
    after.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
  Value *result = PoisonValue::get(type);
  unsigned count = type->isStructTy() ? type->getStructNumElements()
                                      : type->getArrayNumElements();
  for (unsigned i : seq(count)) {
    Type *member = ExtractValueInst::getIndexedType(type, i);
    Instruction *part = whole->clone();
    if (!isa<StoreInst>(part))
      part->mutateType(member);
    for (Use &operand : part->operands()) {
      if (operand->getType() != type)
        continue;
      IRBuilder<> at(
          phi ? phi->getIncomingBlock(operand.getOperandNo())->getTerminator()
              : whole);
      operand.set(at.CreateExtractValue(operand, i));
    }
    if (Value *address = getLoadStorePointerOperand(whole)) {
      uint64_t offset = getLayout(builder).getIndexedOffsetInType(
          type, {builder.getInt32(0), builder.getInt32(i)});
      part->setOperand(part->getNumOperands() - 1,
                       builder.CreatePtrAdd(address, builder.getInt64(offset)));
      setLoadStoreAlignment(
          part, commonAlignment(getLoadStoreAlignment(whole), offset));
    }
    work.push_back(builder.Insert(part));
    if (!isa<StoreInst>(part))
      result = after.CreateInsertValue(result, part, i);
  }
  replaceWith(whole, isa<StoreInst>(whole) ? nullptr : result);
}

/// Whether `call` can be dropped: a no-op or an optimisation hint.
static bool isHint(IntrinsicInst *call) {
  return (call->isAssumeLikeIntrinsic() && call->getType()->isVoidTy()) ||
         is_contained({Intrinsic::fake_use, Intrinsic::prefetch,
                       Intrinsic::donothing, Intrinsic::stackrestore},
                      call->getIntrinsicID());
}

Status vulkan::scalarize(Kernel &kernel) {
  Function &function = kernel.function;
  for (Instruction &instruction : instructions(function))
    if (instruction.getType()->isScalableTy())
      return kernel.refuse(instruction, "a scalable vector");
  runPasses(function, "lower-constant-intrinsics,scalarize-masked-mem-intrin");
  for (IntrinsicInst *call : collectAll<IntrinsicInst>(function)) {
    if (isHint(call))
      call->eraseFromParent();
    else if (auto *transfer = dyn_cast<MemIntrinsic>(call))
      expandTransfer(transfer);
    else if (isa<VPReductionIntrinsic>(call) ||
             getCalleeName(call).starts_with("llvm.vector.reduce."))
      expandReduction(call);
  }

  SmallVector<Instruction *> work =
      collectAll<PHINode, SelectInst, FreezeInst, LoadInst, StoreInst>(
          function);
  while (!work.empty()) {
    Instruction *next = work.pop_back_val();
    Type *type = (isa<StoreInst>(next) ? next->getOperand(0) : next)->getType();
    if (type->isAggregateType())
      splitAggregate(next, type, work);
  }
  for (ExtractValueInst *member : collectAll<ExtractValueInst>(function))
    if (!member->getType()->isAggregateType())
      if (Value *value =
              FindInsertedValue(member->getOperand(0), member->getIndices()))
        replaceWith(member, value);
  for (BitCastInst *cast : collectAll<BitCastInst>(function)) {
    Type *from = cast->getSrcTy(), *to = cast->getDestTy();
    if (!from->isVectorTy() && !to->isVectorTy())
      continue;
    IRBuilder<> builder(cast);
    replaceWith(cast, joinBits(builder,
                               splitBits(builder, cast->getOperand(0),
                                         to->getScalarSizeInBits()),
                               to));
  }
  runPasses(function, "instsimplify,scalarizer,instsimplify,adce");
  return {};
}
