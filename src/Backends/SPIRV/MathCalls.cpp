// Replaces math intrinsics and libm calls with those of Common/Math, because
// Vulkan's own functions are imprecise and lack f64. It runs after the
// optimiser, which can fold the intrinsics.

#include "Backends/SPIRV/Kernel.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr StringLiteral functions[] = {
    "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh",
    "cbrt",  "cos",   "cosh", "erf",   "erfc",  "exp",   "exp2",
    "expm1", "fmod",  "log",  "log10", "log1p", "log2",  "pow",
    "sin",   "sinh",  "tan",  "tanh"};

/// C's name for the version on doubles, or empty if the library has none.
static StringRef findFunction(StringRef name) {
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  if (!is_contained(functions, name))
    name.consume_back("f");
  return is_contained(functions, name) ? name : "";
}

bool vulkan::isMathFunction(StringRef name) {
  return !findFunction(name).empty();
}

/// Null for the types that the library lacks.
static Value *callLibrary(IRBuilder<> &builder, StringRef name,
                          ArrayRef<Value *> operands) {
  Type *type = operands.front()->getType();
  Type *wide = type->is16bitFPTy() ? builder.getFloatTy() : type;
  if (!wide->isFloatTy() && !wide->isDoubleTy())
    return nullptr;
  SmallVector<Value *, 2> arguments;
  for (Value *operand : operands)
    arguments.push_back(builder.CreateFPExt(operand, wide));
  std::string callee =
      concat("__gpurunner_", name.str(), wide->isFloatTy() ? "f" : "");
  return builder.CreateFPTrunc(createCall(builder, callee, wide, arguments),
                               type);
}

/// Whether `afn` permits the GLSL.std.450 instruction instead.
static bool allowsApproximation(CallInst *call) {
  return call->getType()->isFloatTy() && call->hasApproxFunc() &&
         is_contained({Intrinsic::exp, Intrinsic::exp2, Intrinsic::log,
                       Intrinsic::log2, Intrinsic::sin, Intrinsic::cos},
                      call->getIntrinsicID());
}

/// Null if `call` is to stay.
static Value *expandCall(IRBuilder<> &builder, CallInst *call) {
  SmallVector<Value *, 2> operands(call->args());
  Type *type = call->getType();
  switch (call->getIntrinsicID()) {
  case Intrinsic::sincos: {
    Value *sine = callLibrary(builder, "sin", operands);
    if (!sine)
      return nullptr;
    return builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(type), sine, 0),
        callLibrary(builder, "cos", operands), 1);
  }
  case Intrinsic::exp10:
    return callLibrary(builder, "pow",
                       {ConstantFP::get(type, 10), operands[0]});
  case Intrinsic::powi:
    return callLibrary(builder, "pow",
                       {operands[0], builder.CreateSIToFP(operands[1], type)});
  case Intrinsic::ldexp: {
    // InstCombine turns exp2 of an integer, and its products, into ldexp.
    Value *power =
        callLibrary(builder, "exp2", builder.CreateSIToFP(operands[1], type));
    return power ? builder.CreateFMul(operands[0], power) : nullptr;
  }
  default:
    StringRef name = findFunction(getCalleeName(call));
    if (name.empty() || operands.empty() || allowsApproximation(call))
      return nullptr;
    return callLibrary(builder, name, operands);
  }
}

void vulkan::callMathLibrary(Kernel &kernel) {
  for (Instruction *instruction : collectAll(kernel.function)) {
    IRBuilder<> builder(instruction);
    Value *result = nullptr;
    if (auto *call = dyn_cast<CallInst>(instruction))
      result = expandCall(builder, call);
    else if (instruction->getOpcode() == Instruction::FRem)
      result =
          callLibrary(builder, "fmod",
                      {instruction->getOperand(0), instruction->getOperand(1)});
    if (result)
      replaceWith(instruction, result);
  }
  inlineDeviceLibrary(kernel.function);
}
