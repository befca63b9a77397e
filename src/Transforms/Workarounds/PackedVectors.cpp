// Loads, stores and passes vectors of narrow elements as single integers. They
// are bit-packed, but instruction selection splits accesses to 6-bit elements
// at bytes, and lays out arguments and results as if elements were padded.
// Test: upstream/odd-width-vector-load-split-at-bytes.ll
// Test: upstream/nvptx-sub-byte-rows-overlap.ll
// Test: upstream/avx512-one-bit-vector-argument.ll

#include "Transforms/Workarounds/LLVMPasses.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpurunner;

static bool hasOddElements(Type *type) {
  if (type->isAggregateType())
    return any_of(type->subtypes(), hasOddElements);
  return isa<FixedVectorType>(type) && type->isIntOrIntVectorTy() &&
         !isPowerOf2_32(type->getScalarSizeInBits());
}

/// Instruction selection assumes that the rest of such a vector's last byte is
/// zero, but vector-combine may have narrowed a longer load to it.
/// Test: upstream/narrowed-load-leaks-into-last-lane.ll
static bool endsWithinByte(Type *type) {
  return isa<FixedVectorType>(type) && type->isIntOrIntVectorTy() &&
         type->getPrimitiveSizeInBits() % 8;
}

/// `type`, with an integer for each vector of odd or sub-byte elements in it.
static Type *getPacked(Type *type) {
  if (isa<FixedVectorType>(type) && type->isIntOrIntVectorTy() &&
      (hasOddElements(type) || type->getScalarSizeInBits() < 8))
    return IntegerType::get(type->getContext(),
                            alignTo(type->getPrimitiveSizeInBits(), 8));
  if (!type->isAggregateType())
    return type;
  auto members = map_to_vector(type->subtypes(), getPacked);
  if (equal(members, type->subtypes()))
    return type;
  if (type->isArrayTy())
    return ArrayType::get(members.front(), type->getArrayNumElements());
  return StructType::get(type->getContext(), members);
}

static auto getMembers(Type *type) {
  return seq<unsigned>(type->isStructTy() ? type->getStructNumElements()
                                          : type->getArrayNumElements());
}

/// Between a type and its packed one, either way.
static Value *convert(IRBuilderBase &builder, Value *value, Type *to) {
  if (value->getType() == to)
    return value;
  Value *result = Constant::getNullValue(to);
  if (to->isAggregateType()) {
    for (unsigned i : getMembers(to))
      result = builder.CreateInsertValue(
          result,
          convert(builder, builder.CreateExtractValue(value, i),
                  ExtractValueInst::getIndexedType(to, i)),
          i);
  } else if (auto *vector = dyn_cast<FixedVectorType>(to)) {
    for (uint64_t i : seq(vector->getNumElements()))
      result = builder.CreateInsertElement(
          result,
          builder.CreateTrunc(
              builder.CreateLShr(value, i * to->getScalarSizeInBits()),
              to->getScalarType()),
          i);
  } else {
    vector = cast<FixedVectorType>(value->getType());
    // A lane that is poison must not spoil the others.
    value = builder.CreateFreeze(value);
    for (uint64_t i : seq(vector->getNumElements()))
      result = builder.CreateOr(
          result,
          builder.CreateShl(
              builder.CreateZExt(builder.CreateExtractElement(value, i), to),
              i * vector->getScalarSizeInBits()));
  }
  return result;
}

/// Members of an aggregate keep their offsets, so each is accessed separately.
static Value *load(IRBuilderBase &builder, Type *type, Value *address,
                   bool isVolatile) {
  if (!type->isAggregateType())
    return convert(builder,
                   builder.CreateAlignedLoad(getPacked(type), address, Align(),
                                             isVolatile),
                   type);
  Value *result = PoisonValue::get(type);
  for (unsigned i : getMembers(type))
    result = builder.CreateInsertValue(
        result,
        load(builder, ExtractValueInst::getIndexedType(type, i),
             builder.CreateConstGEP2_32(type, address, 0, i), isVolatile),
        i);
  return result;
}

static void store(IRBuilderBase &builder, Value *value, Value *address,
                  bool isVolatile) {
  Type *type = value->getType();
  if (!type->isAggregateType())
    builder.CreateAlignedStore(convert(builder, value, getPacked(type)),
                               address, Align(), isVolatile);
  else
    for (unsigned i : getMembers(type))
      store(builder, builder.CreateExtractValue(value, i),
            builder.CreateConstGEP2_32(type, address, 0, i), isVolatile);
}

static FunctionType *getPacked(FunctionType *type) {
  return FunctionType::get(
      getPacked(type->getReturnType()),
      map_to_vector(type->params(), [](Type *one) { return getPacked(one); }),
      type->isVarArg());
}

/// Drops the attributes of the parameters and results whose types change.
static AttributeList keepValid(AttributeList attributes, FunctionType *type) {
  for (auto [i, one] : enumerate(type->subtypes()))
    if (getPacked(one) != one)
      attributes = attributes.removeAttributesAtIndex(
          type->getContext(), AttributeList::ReturnIndex + i);
  return attributes;
}

static void packSignature(Function &function) {
  FunctionType *type = function.getFunctionType();
  Function *packed =
      Function::Create(getPacked(type), function.getLinkage(),
                       function.getAddressSpace(), "", function.getParent());
  packed->copyAttributesFrom(&function);
  packed->setAttributes(keepValid(function.getAttributes(), type));
  packed->copyMetadata(&function, 0);
  packed->takeName(&function);
  packed->splice(packed->end(), &function);
  if (!packed->isDeclaration()) {
    IRBuilder<> builder(&packed->front().front());
    for (auto [old, fresh] : zip_equal(function.args(), packed->args()))
      old.replaceAllUsesWith(convert(builder, &fresh, old.getType()));
  }
  function.replaceAllUsesWith(packed);
  function.eraseFromParent();
}

static Value *packCall(IRBuilderBase &builder, CallInst &call) {
  FunctionType *type = call.getFunctionType();
  CallInst *packed = builder.CreateCall(
      getPacked(type), call.getCalledOperand(),
      map_to_vector(call.args(), [&](Value *argument) {
        return convert(builder, argument, getPacked(argument->getType()));
      }));
  packed->setCallingConv(call.getCallingConv());
  packed->setAttributes(keepValid(call.getAttributes(), type));
  return convert(builder, packed, call.getType());
}

static void rewrite(Instruction &instruction) {
  Type *type = instruction.getType();
  Value *first =
      instruction.getNumOperands() ? instruction.getOperand(0) : nullptr;
  auto changes = [](auto *one) { return getPacked(one) != one; };
  auto *call = dyn_cast<CallInst>(&instruction);
  IRBuilder<> builder(&instruction);
  if (auto *read = dyn_cast<LoadInst>(&instruction);
      read && (hasOddElements(type) || endsWithinByte(type))) {
    read->replaceAllUsesWith(load(builder, type, first, read->isVolatile()));
  } else if (auto *write = dyn_cast<StoreInst>(&instruction);
             write && hasOddElements(first->getType())) {
    store(builder, first, write->getPointerOperand(), write->isVolatile());
  } else if (isa<ReturnInst>(instruction) && first &&
             changes(first->getType())) {
    builder.CreateRet(convert(builder, first, getPacked(first->getType())));
  } else if (call && !call->getIntrinsicID() && !call->isInlineAsm() &&
             changes(call->getFunctionType())) {
    call->replaceAllUsesWith(packCall(builder, *call));
  } else {
    return;
  }
  instruction.eraseFromParent();
}

void gpurunner::packOddVectors(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (FunctionType *type = function.getFunctionType();
        !function.isIntrinsic() && getPacked(type) != type)
      packSignature(function);
  for (Function &function : module)
    for_each(make_early_inc_range(instructions(function)), rewrite);
}
