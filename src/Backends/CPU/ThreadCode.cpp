// Builds and inspects calls of hooks, and reads the structs of CpuAbi.h.

#include "Backends/CPU/ThreadCode.h"
#include "IR/Conventions.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

static uint64_t getFirstArgument(const CallInst *call) {
  return cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
}

Id cpu::getId(const CallInst *call) { return Id(getFirstArgument(call)); }
Wait cpu::getWait(const CallInst *call) { return Wait(getFirstArgument(call)); }

bool cpu::isThreadId(CallInst &call) {
  return getCalleeName(&call) == hook::id && getId(&call) < BlockIdX;
}

CallInst *cpu::createId(IRBuilderBase &builder, Id id) {
  return createCall(builder, hook::id, builder.getInt64Ty(),
                    builder.getInt32(id));
}

CallInst *cpu::createSyncPoint(IRBuilderBase &builder, Wait wait) {
  return createCall(builder, hook::syncPoint, builder.getInt64Ty(),
                    {builder.getInt32(unsigned(wait)), builder.getInt64(-1)});
}

CallInst *cpu::createBase(IRBuilderBase &builder, StringRef name) {
  unsigned space = name == hook::workgroup ? workgroupAddressSpace : 0;
  return createCall(builder, name, builder.getPtrTy(space), {});
}

Value *cpu::createField(IRBuilderBase &builder, Value *object, size_t offset) {
  return builder.CreateInBoundsPtrAdd(object, builder.getInt64(offset));
}

Value *cpu::loadId(IRBuilderBase &builder, Value *object, Id id) {
  static_assert(offsetof(Block, ids) == 0 && offsetof(Thread, ids) == 0);
  LoadInst *load = builder.CreateLoad(
      builder.getInt64Ty(), createField(builder, object, id * sizeof(int64_t)));
  bool isSize = id >= BlockSizeX && id < DynamicBytes;
  load->setMetadata(LLVMContext::MD_range,
                    MDBuilder(builder.getContext())
                        .createRange(APInt(64, isSize), APInt(64, 1U << 31)));
  return load;
}

SmallVector<Value *> cpu::loadArguments(IRBuilderBase &builder, Value *block,
                                        Function &kernel) {
  auto *layout =
      StructType::get(builder.getContext(), kernel.getFunctionType()->params());
  Value *start = builder.CreateLoad(
      builder.getPtrTy(),
      createField(builder, block, offsetof(Block, arguments)));
  SmallVector<Value *> arguments;
  for (Argument &argument : kernel.args())
    arguments.push_back(builder.CreateAlignedLoad(
        argument.getType(),
        builder.CreateStructGEP(layout, start, argument.getArgNo()), Align(1)));
  return arguments;
}
