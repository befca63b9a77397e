// Emulates shuffles and ballots in workgroup memory. Each ends in a barrier, so
// that the next cannot overwrite what a slower thread has yet to read.

#include "Backends/SPIRV/Exchange.h"
#include "IR/Primitives.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static Value *readLinearId(IRBuilderBase &builder) {
  Value *id = readId(builder, hook::threadId, 2);
  for (unsigned axis : {1, 0}) {
    id = builder.CreateMul(id, readId(builder, hook::blockSize, axis));
    id = builder.CreateAdd(id, readId(builder, hook::threadId, axis));
  }
  return id;
}

static void createBarrier(IRBuilderBase &builder) {
  createCall(builder, hook::barrier, builder.getVoidTy());
}

Value *Exchange::shuffle(IRBuilderBase &builder, Value *value, Value *lane) {
  if (!values)
    values =
        kernel.createWorkgroupWords(kernel.countSubgroups() * subgroupSize);
  Type *word = builder.getInt32Ty();
  Value *thread = readLinearId(builder);
  builder.CreateStore(value, builder.CreateGEP(word, values, thread));
  createBarrier(builder);
  Value *first = builder.CreateAnd(thread, ~(subgroupSize - 1));
  Value *source =
      builder.CreateOr(first, builder.CreateAnd(lane, subgroupSize - 1));
  Value *result =
      builder.CreateLoad(word, builder.CreateGEP(word, values, source));
  createBarrier(builder);
  return result;
}

Value *Exchange::reduceOr(IRBuilderBase &builder, Value *slot, Value *bits) {
  if (!votes)
    votes = kernel.createWorkgroupWords(kernel.countSubgroups());
  Type *word = builder.getInt32Ty();
  Value *address = builder.CreateGEP(word, votes, slot);
  builder.CreateStore(builder.getInt32(0), address)
      ->setAtomic(AtomicOrdering::Monotonic);
  createBarrier(builder);
  builder.CreateAtomicRMW(AtomicRMWInst::Or, address, bits, MaybeAlign(),
                          AtomicOrdering::Monotonic);
  createBarrier(builder);
  Value *result = builder.CreateLoad(word, address);
  createBarrier(builder);
  return result;
}

Value *Exchange::holdsForAny(IRBuilderBase &builder, Value *condition) {
  Value *vote = builder.CreateZExt(condition, builder.getInt32Ty());
  return builder.CreateIsNotNull(reduceOr(builder, builder.getInt32(0), vote));
}

void Exchange::emulate(CallInst *call, Value *isActive) {
  IRBuilder<> builder(call);
  StringRef name = getCalleeName(call);
  if (name == primitive::shuffle) {
    replaceWith(
        call, shuffle(builder, call->getArgOperand(1), call->getArgOperand(2)));
  } else if (name == primitive::activeLanes) {
    Value *thread = readLinearId(builder);
    Value *bit = builder.CreateZExt(isActive, builder.getInt32Ty());
    bit = builder.CreateShl(bit, builder.CreateAnd(thread, subgroupSize - 1));
    Value *subgroup = builder.CreateLShr(thread, Log2_32(subgroupSize));
    replaceWith(call, builder.CreateZExt(reduceOr(builder, subgroup, bit),
                                         call->getType()));
  } else if (name == primitive::syncLanes) {
    createBarrier(builder);
    call->eraseFromParent();
  }
}

void vulkan::numberThreadsByLane(Function &function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  Type *word = builder.getInt32Ty();
  Value *rest = builder.CreateMul(createCall(builder, hook::subgroupId, word),
                                  builder.getInt32(subgroupSize));
  rest = builder.CreateAdd(rest, createCall(builder, hook::laneId, word));
  SmallVector<Value *, 3> ids;
  for (unsigned axis : {0, 1}) {
    Value *size = readId(builder, hook::blockSize, axis);
    ids.push_back(builder.CreateURem(rest, size));
    rest = builder.CreateUDiv(rest, size);
  }
  ids.push_back(rest);
  for (CallInst *call : findCalls(function, hook::threadId))
    replaceWith(call, ids[getAxis(*call)]);
}
