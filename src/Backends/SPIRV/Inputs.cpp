// Lowers a kernel's ids, arguments and globals. A Vulkan entry point has no
// parameters and a module has no global memory, so arguments are loaded from
// the uniform buffer, and globals live in a buffer whose address is there too.

#include "Backends/SPIRV/Kernel.h"
#include "Codegen/Codegen.h"
#include "IR/Conventions.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static_assert(offsetof(LaunchHeader, messages) == 0 &&
                  offsetof(LaunchHeader, capacity) == 8 &&
                  offsetof(LaunchHeader, tag) == 12 &&
                  offsetof(LaunchHeader, addressRanges) == 24 &&
                  sizeof(MessageHeader) == 8,
              "Support.c has copies");

/// Adds range attributes to ids and sizes, and folds those that are constant.
void vulkan::foldIds(const Kernel &kernel) {
  const Dim3 &block = kernel.info.requiredBlock;
  const Limits &limits = kernel.target.limits;
  auto bound = [&](StringRef name, const Dim3 &least, const Dim3 &most,
                   int64_t offset) {
    for (CallInst *call : findCalls(kernel.function, name)) {
      unsigned axis = getAxis(*call);
      auto toBits = [&](int64_t value) {
        return APInt(32, value + offset, /*isSigned=*/false,
                     /*implicitTrunc=*/true);
      };
      if (least[axis] == most[axis])
        replaceWith(call,
                    ConstantInt::get(call->getType(), toBits(most[axis])));
      else
        call->addRangeRetAttr(ConstantRange::getNonEmpty(
            toBits(least[axis]), toBits(most[axis] + 1)));
    }
  };
  constexpr Dim3 ones{1, 1, 1};
  bool isKnown = block != Dim3{};
  bound(hook::blockSize, isKnown ? block : ones, isKnown ? block : limits.block,
        0);
  bound(hook::threadId, ones, isKnown ? block : limits.block, -1);
  bound(hook::gridSize, ones, limits.grid, 0);
  bound(hook::blockId, ones, limits.grid, -1);
}

static Value *loadFromLaunch(IRBuilder<> &builder, Type *type,
                             uint64_t offset) {
  Constant *launch = builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
      hook::launch, ArrayType::get(builder.getInt8Ty(), maxUniformBytes));
  return builder.CreateAlignedLoad(
      type, builder.CreatePtrAdd(launch, builder.getInt64(offset)),
      commonAlignment(Align(16), offset));
}

Status vulkan::bindArguments(Kernel &kernel) {
  Function &function = kernel.function;
  DataLayout host = getHostLayout();
  const StructLayout *layout = host.getStructLayout(StructType::get(
      function.getContext(), function.getFunctionType()->params()));
  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  builder.SetCurrentDebugLocation({});
  kernel.launchBytes = sizeof(LaunchHeader);
  for (Argument &argument : function.args()) {
    if (argument.hasByValAttr())
      return kernel.refuse(*builder.GetInsertPoint(), "a 'byval' argument");
    Type *type = argument.getType();
    uint64_t offset =
        sizeof(LaunchHeader) + layout->getElementOffset(argument.getArgNo());
    argument.replaceAllUsesWith(loadFromLaunch(builder, type, offset));
    kernel.launchBytes =
        offset + function.getDataLayout().getTypeStoreSize(type);
  }
  if (kernel.launchBytes <= maxUniformBytes)
    return {};
  return Failure(ExitStatus::Rejected,
                 concat("the kernel's arguments take ",
                        kernel.launchBytes - sizeof(LaunchHeader),
                        " bytes, but the limit is ",
                        maxUniformBytes - sizeof(LaunchHeader)),
                 kernel.image.site(getSiteId(function)));
}

/// Fails if `value` holds an address.
static bool serialize(Constant *value, const DataLayout &layout, char *to) {
  if (value->isNullValue() || isa<UndefValue>(value))
    return true;
  Type *type = value->getType();
  if (auto *numbers = dyn_cast<ConstantDataSequential>(value)) {
    copy(numbers->getRawDataValues(), to);
    return true;
  }
  if (isa<ConstantAggregate>(value) && !type->isVectorTy())
    return all_of(value->operands(), [&](Use &member) {
      unsigned i = member.getOperandNo();
      auto *structure = dyn_cast<StructType>(type);
      uint64_t offset =
          structure ? layout.getStructLayout(structure)->getElementOffset(i)
                    : layout.getTypeAllocSize(member->getType()) * i;
      return serialize(cast<Constant>(member), layout, to + offset);
    });
  auto *bits = dyn_cast_or_null<ConstantInt>(
      type->isPtrOrPtrVectorTy()
          ? nullptr
          : ConstantFoldCastOperand(
                Instruction::BitCast, value,
                Type::getIntNTy(type->getContext(),
                                layout.getTypeSizeInBits(type)),
                layout));
  if (bits)
    StoreIntToMemory(bits->getValue(), reinterpret_cast<uint8_t *>(to),
                     layout.getTypeStoreSize(type));
  return bits;
}

static bool place(GlobalVariable *global, GlobalData &data) {
  if (data.offsets.contains(global))
    return true;
  const DataLayout &layout = global->getDataLayout();
  uint64_t offset =
      alignTo(data.bytes.size(), layout.getPreferredAlign(global));
  data.offsets[global] = offset;
  data.bytes.resize(
      alignTo(offset + layout.getTypeAllocSize(global->getValueType()), 16));
  return serialize(global->getInitializer(), layout, &data.bytes[offset]);
}

Status vulkan::bindGlobals(Kernel &kernel, GlobalData &data) {
  Function &function = kernel.function;
  SmallVector<Constant *> globals;
  for (GlobalVariable &global : kernel.getModule().globals())
    if (global.hasInitializer() &&
        global.getAddressSpace() != workgroupAddressSpace)
      globals.push_back(&global);
  convertUsersOfConstantsToInstructions(globals, &function);

  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  for (Constant *global : globals) {
    Value *address = nullptr;
    for (Use &use : make_early_inc_range(global->uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      if (!user || user->getFunction() != &function)
        continue;
      if (!place(cast<GlobalVariable>(global), data))
        return kernel.refuse(*user, "a global that starts out as an address");
      if (!address)
        address = builder.CreatePtrAdd(
            loadFromLaunch(builder, global->getType(),
                           offsetof(LaunchHeader, globals)),
            builder.getInt64(data.offsets[cast<GlobalVariable>(global)]));
      use.set(address);
    }
  }
  return {};
}
