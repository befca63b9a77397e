// Queries of device features, and the helpers that the passes share.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"
#include "IR/Conventions.h"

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

bool Kernel::hasFloatControl(const char *control, unsigned width) const {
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
           hasFloatControl(feature::denormPreserve, 16) &&
           hasFloatControl(feature::roundingModeRte, 16);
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

unsigned vulkan::getAxis(const CallInst &call) {
  return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

Value *vulkan::readId(IRBuilderBase &builder, StringRef name, unsigned axis) {
  return createCall(builder, name, builder.getInt32Ty(),
                    builder.getInt32(axis));
}
