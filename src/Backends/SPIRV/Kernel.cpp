// Questions about the device, and the helpers that the steps share.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"
#include "IR/Primitives.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

GlobalVariable *Kernel::createWorkgroupWords(uint64_t count) const {
  auto *type = ArrayType::get(Type::getInt32Ty(function.getContext()), count);
  return new GlobalVariable(getModule(), type, /*isConstant=*/false,
                            GlobalValue::InternalLinkage, UndefValue::get(type),
                            "words", /*InsertBefore=*/nullptr,
                            GlobalValue::NotThreadLocal, workgroupAddressSpace);
}

const Array *Kernel::findArray(unsigned addressSpace) const {
  unsigned number = addressSpace - Array::firstAddressSpace;
  return number < arrays.size() ? &arrays[number] : nullptr;
}

bool Kernel::canAskFor(const char *control, unsigned width) const {
  auto hasFor = [&](unsigned bits) { return has(concat(control, bits)); };
  if (control == StringRef(feature::signedZeroInfNanPreserve) ||
      has(feature::independentFloatControls))
    return hasFor(width);
  return hasFor(16) && hasFor(32) && hasFor(64);
}

bool Kernel::hasSubgroups() const {
  return has(feature::subgroup32) && target.subgroupOps.contains("shuffle") &&
         target.subgroupOps.contains("ballot");
}

uint64_t Kernel::countSubgroups() const {
  int64_t threads = volume(info.requiredBlock);
  return divideCeil(threads ? threads : target.limits.threadsPerBlock,
                    subgroupSize);
}

bool Kernel::isNative(const Type *type) const {
  auto computes = [&](const char *name) {
    return target.computeTypes.contains(name);
  };
  if (type->isHalfTy())
    return computes("f16") && computes("i16") &&
           canAskFor(feature::denormPreserve, 16) &&
           canAskFor(feature::roundingModeRte, 16);
  if (type->isDoubleTy())
    return computes("f64");
  if (!type->isIntegerTy())
    return type->isFloatTy() || type->isPointerTy();
  unsigned width = type->getIntegerBitWidth();
  return width == 1 || width == 32 || width == 64 ||
         (width == 8 && computes("i8")) || (width == 16 && computes("i16"));
}

Failure Kernel::refuse(const Instruction &at, const Twine &what) const {
  SiteId site = getSiteId(at);
  return {ExitStatus::Unavailable,
          concat(what.str(), " is not supported on ", target.arch),
          image.site(site ? site : getSiteId(function))};
}

StringRef vulkan::getCalleeName(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? callee->getName() : "";
}

SmallVector<CallInst *> vulkan::collectCalls(Function &function,
                                             StringRef name) {
  SmallVector<CallInst *> calls = collectAll<CallInst>(function);
  erase_if(calls, [&](CallInst *call) { return getCalleeName(call) != name; });
  return calls;
}

unsigned vulkan::getAxis(const CallInst &call) {
  return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

CallInst *vulkan::createCall(IRBuilderBase &builder, StringRef name,
                             Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name, FunctionType::get(result, types, /*isVarArg=*/false));
  return builder.CreateCall(callee, arguments);
}

Value *vulkan::readId(IRBuilderBase &builder, StringRef name, unsigned axis) {
  return createCall(builder, name, builder.getInt32Ty(),
                    builder.getInt32(axis));
}

void vulkan::replaceWith(Instruction *instruction, Value *value) {
  if (value)
    instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}
