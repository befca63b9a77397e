// A vector whose elements have an odd width, such as 6 bits, is packed in
// memory. Instruction selection splits the load or the store of one at bytes,
// as if those lay between elements. So such a vector goes to memory as one
// integer, and is returned as one too, since a long result is returned through
// memory.

#include "Codegen/Codegen.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpurunner;

/// `type`, with an integer for each such vector in it.
static Type *getPacked(Type *type) {
  if (isa<FixedVectorType>(type) && type->isIntOrIntVectorTy() &&
      !isPowerOf2_32(type->getScalarSizeInBits()))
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

static FunctionType *withPackedResult(FunctionType *type) {
  return FunctionType::get(getPacked(type->getReturnType()), type->params(),
                           type->isVarArg());
}

static void packResult(Function &function) {
  Function *packed = Function::Create(
      withPackedResult(function.getFunctionType()), function.getLinkage(),
      function.getAddressSpace(), "", function.getParent());
  packed->copyAttributesFrom(&function);
  packed->setAttributes(function.getAttributes().removeAttributesAtIndex(
      function.getContext(), AttributeList::ReturnIndex));
  packed->copyMetadata(&function, 0);
  packed->takeName(&function);
  packed->splice(packed->end(), &function);
  for (auto [old, fresh] : zip_equal(function.args(), packed->args()))
    old.replaceAllUsesWith(&fresh);
  function.replaceAllUsesWith(packed);
  function.eraseFromParent();
}

static void rewrite(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  Type *type =
      isa<StoreInst, ReturnInst>(instruction) && instruction.getNumOperands()
          ? instruction.getOperand(0)->getType()
          : instruction.getType();
  if (getPacked(type) == type)
    return;
  IRBuilder<> builder(&instruction);
  if (auto *read = dyn_cast<LoadInst>(&instruction)) {
    read->replaceAllUsesWith(
        load(builder, type, read->getPointerOperand(), read->isVolatile()));
  } else if (auto *write = dyn_cast<StoreInst>(&instruction)) {
    store(builder, write->getValueOperand(), write->getPointerOperand(),
          write->isVolatile());
  } else if (isa<ReturnInst>(instruction)) {
    builder.CreateRet(
        convert(builder, instruction.getOperand(0), getPacked(type)));
  } else if (call && !call->getIntrinsicID() && !call->isInlineAsm()) {
    CallInst *packed = builder.CreateCall(
        withPackedResult(call->getFunctionType()), call->getCalledOperand(),
        to_vector_of<Value *>(call->args()));
    packed->setCallingConv(call->getCallingConv());
    call->replaceAllUsesWith(convert(builder, packed, type));
  } else {
    return;
  }
  instruction.eraseFromParent();
}

void gpurunner::packOddVectors(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (Type *result = function.getReturnType();
        !function.isIntrinsic() && getPacked(result) != result)
      packResult(function);
  for (Function &function : module)
    for_each(make_early_inc_range(instructions(function)), rewrite);
}
