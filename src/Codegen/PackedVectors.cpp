// A vector whose elements have an odd width, such as 6 bits, is packed in
// memory. Instruction selection splits the load or the store of one at bytes,
// as if those lay between elements. So such a vector goes to memory as one
// integer, and is passed and returned as one too, since a long one goes through
// memory. With AVX-512, vectors of bits need the same help in places.

#include "Codegen/Codegen.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

/// `type`, with an integer for each such vector in it.
static Type *getPacked(Type *type) {
  // At -O0, x86 cannot pass a <1 x i1> in a mask register.
  if (isa<FixedVectorType>(type) && type->isIntOrIntVectorTy() &&
      (!isPowerOf2_32(type->getScalarSizeInBits()) ||
       type->getPrimitiveSizeInBits().getFixedValue() == 1))
    return IntegerType::get(type->getContext(), type->getPrimitiveSizeInBits());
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

/// The members of an aggregate keep their places, so each is accessed alone.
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

/// Without those of the values whose types change.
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

/// x86 has moves between a mask register and an integer, and none for a half
/// or a vector of one element.
static bool lacksMaskMove(Type *mask, Type *other) {
  auto *vector = dyn_cast<FixedVectorType>(other);
  return mask->isVectorTy() && mask->isIntOrIntVectorTy(1) &&
         mask->getPrimitiveSizeInBits() <= 64 &&
         (vector ? vector->getNumElements() == 1 : other->is16bitFPTy());
}

/// The empty assembly keeps the casts from being merged again.
static Value *castThroughRegister(IRBuilderBase &builder, Value *value,
                                  Type *to) {
  Type *bits = builder.getIntNTy(to->getPrimitiveSizeInBits());
  Type *word = builder.getInt64Ty();
  Value *held = builder.CreateCall(
      InlineAsm::get(FunctionType::get(word, word, /*isVarArg=*/false), "",
                     "=r,0", /*hasSideEffects=*/false),
      builder.CreateZExt(builder.CreateBitCast(value, bits), word));
  return builder.CreateBitCast(builder.CreateTrunc(held, bits), to);
}

static void rewrite(Instruction &instruction) {
  Type *type = instruction.getType();
  Value *first =
      instruction.getNumOperands() ? instruction.getOperand(0) : nullptr;
  auto isOdd = [](auto *one) { return getPacked(one) != one; };
  auto *call = dyn_cast<CallInst>(&instruction);
  IRBuilder<> builder(&instruction);
  if (auto *read = dyn_cast<LoadInst>(&instruction); read && isOdd(type)) {
    read->replaceAllUsesWith(load(builder, type, first, read->isVolatile()));
  } else if (auto *write = dyn_cast<StoreInst>(&instruction);
             write && isOdd(first->getType())) {
    store(builder, first, write->getPointerOperand(), write->isVolatile());
  } else if (isa<ReturnInst>(instruction) && first && isOdd(first->getType())) {
    builder.CreateRet(convert(builder, first, getPacked(first->getType())));
  } else if (call && !call->getIntrinsicID() && !call->isInlineAsm() &&
             isOdd(call->getFunctionType())) {
    call->replaceAllUsesWith(packCall(builder, *call));
  } else if (isa<BitCastInst>(instruction) &&
             instruction.getModule()->getTargetTriple().isX86() &&
             (lacksMaskMove(type, first->getType()) ||
              lacksMaskMove(first->getType(), type))) {
    instruction.replaceAllUsesWith(castThroughRegister(builder, first, type));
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
