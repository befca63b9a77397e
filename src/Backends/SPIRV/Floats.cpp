// Float legalization. Promotes unsupported 16-bit arithmetic to f32, and calls
// Support.c where Vulkan does not guarantee IEEE 754 rounding. Illegal floats
// are then only copied, and legalizeTypes() turns them into integers.

#include "Backends/SPIRV/Kernel.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static bool isNarrow(const Value *value) {
  return value->getType()->is16bitFPTy();
}

static bool needsF32(const Kernel &kernel, Instruction *instruction) {
  if (!isa<BinaryOperator, UnaryOperator, FCmpInst, IntrinsicInst, SIToFPInst,
           UIToFPInst, FPToSIInst, FPToUIInst>(instruction))
    return false;
  if (isNarrow(instruction) && kernel.isNative(instruction->getType()) &&
      is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                   instruction->getOpcode()))
    return false;
  return isNarrow(instruction) ||
         any_of(instruction->operand_values(), isNarrow);
}

static void computeInF32(Instruction *narrow) {
  IRBuilder<> builder(narrow);
  Type *f32 = builder.getFloatTy();
  Instruction *wide = narrow->clone();
  for (Use &operand : wide->operands())
    if (isNarrow(operand))
      operand.set(builder.CreateFPExt(operand, f32));
  if (isNarrow(narrow))
    wide->mutateType(f32);
  if (auto *call = dyn_cast<IntrinsicInst>(wide)) {
    SmallVector<Type *> types;
    for (Value *argument : call->args())
      types.push_back(argument->getType());
    llvm::Module &module = *narrow->getModule();
    // An f32 fma followed by a truncation would round twice.
    if (call->getIntrinsicID() == Intrinsic::fma && !call->hasAllowContract())
      call->setCalledFunction(module.getOrInsertFunction(
          "__gpurunner_fuse_narrow", f32, f32, f32, f32));
    else
      call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          &module, call->getIntrinsicID(), call->getType(), types));
  }
  builder.Insert(wide);
  replaceWith(narrow, isNarrow(narrow)
                          ? builder.CreateFPTrunc(wide, narrow->getType())
                          : wide);
}

static std::string getConversion(const char *direction, Type *type) {
  return concat("__gpurunner_", direction, type->isHalfTy() ? "_f16" : "_bf16");
}

/// Converts through f32. Returns null if the conversion is already legal.
static Value *convert(const Kernel &kernel, IRBuilder<> &builder, Value *value,
                      Type *to) {
  Type *from = value->getType(), *f32 = builder.getFloatTy();
  Type *i16 = builder.getInt16Ty(), *i32 = builder.getInt32Ty();
  // NVIDIA's driver would fold an fptrunc to f16 with a later fpext.
  bool canRound = kernel.isNative(to) && !to->isHalfTy();
  bool isDirect =
      kernel.isNative(from) && canRound && (from == f32 || to == f32);
  auto isKnown = [&](Type *type) { return type->getScalarSizeInBits() <= 64; };
  if (isDirect || !isKnown(from) || !isKnown(to))
    return nullptr;

  if (from->isDoubleTy())
    value = createCall(builder, "__gpurunner_narrow", f32, value);
  else if (kernel.isNative(from))
    value = builder.CreateFPExt(value, f32);
  else
    value =
        createCall(builder, getConversion("from", from), f32,
                   builder.CreateZExt(builder.CreateBitCast(value, i16), i32));

  if (canRound)
    return builder.CreateFPCast(value, to);
  Value *bits =
      to->isDoubleTy()
          ? createCall(builder, "__gpurunner_to_f64", builder.getInt64Ty(),
                       value)
          : builder.CreateTrunc(
                createCall(builder, getConversion("to", to), i32, value), i16);
  return builder.CreateBitCast(bits, to);
}

/// The correctly rounded replacement for `instruction` in Support.c, if any.
static StringRef findExactForm(const Kernel &kernel, Instruction *instruction) {
  Type *type = instruction->getType();
  auto *call = dyn_cast<IntrinsicInst>(instruction);
  Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (!kernel.has(feature::fusedFma)) {
    if (id != Intrinsic::fma || call->hasAllowContract() ||
        !kernel.target.computeTypes.contains("f64"))
      return "";
    return type->isFloatTy()    ? "__gpurunner_fuse_f32"
           : type->isDoubleTy() ? "__gpurunner_fuse_f64"
                                : "";
  }
  if (!type->isFloatTy())
    return "";
  if (id == Intrinsic::sqrt && !call->hasApproxFunc())
    return "__gpurunner_root";
  if (instruction->getOpcode() == Instruction::FDiv &&
      !instruction->hasApproxFunc() && !instruction->hasAllowReciprocal())
    return "__gpurunner_divide";
  return "";
}

void vulkan::legalizeFloats(Kernel &kernel) {
  Function &function = kernel.function;
  for (Instruction *instruction : collectAll(function))
    if (needsF32(kernel, instruction))
      computeInF32(instruction);

  for (Instruction *instruction : collectAll(function)) {
    IRBuilder<> builder(instruction);
    Type *type = instruction->getType();
    Value *result = nullptr;
    if (isa<FPExtInst, FPTruncInst>(instruction)) {
      result = convert(kernel, builder, instruction->getOperand(0), type);
    } else if (StringRef exact = findExactForm(kernel, instruction);
               !exact.empty()) {
      SmallVector<Value *> operands(instruction->operand_values());
      if (isa<CallInst>(instruction))
        operands.pop_back();
      result = createCall(builder, exact, type, operands);
    }
    if (result)
      replaceWith(instruction, result);
  }
  inlineDeviceLibrary(function);
}
