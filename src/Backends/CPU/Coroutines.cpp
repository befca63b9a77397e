// The general way to run a kernel: each thread is an LLVM coroutine that
// suspends at every sync point. The runtime's BlockRun schedules them.

#include "Backends/CPU/ThreadCode.h"
#include "IR/LLVMCalls.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// Reconverges at the latch of each loop that contains a Wait::Converge. A lane
/// that ran ahead into the next iteration would otherwise appear, by
/// Thread::order, to be behind the others.
static void convergeAtLatches(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SetVector<Loop *> converging;
  for (CallInst *syncPoint : findCalls(function, hook::syncPoint))
    if (getWait(syncPoint) == Wait::Converge)
      for (Loop *loop = loops.getLoopFor(syncPoint->getParent()); loop;
           loop = loop->getParentLoop())
        converging.insert(loop);
  for (Loop *loop : converging) {
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    BasicBlock *latch = SplitBlockPredecessors(loop->getHeader(), latches, "",
                                               &dominators, &loops);
    IRBuilder<> builder(latch->getTerminator());
    createSyncPoint(builder, Wait::Converge);
  }
}

/// The sync points in reverse post-order, except that those in a loop precede
/// all that follow the loop. The index is Thread::order.
static SmallVector<CallInst *> orderSyncPoints(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  DenseMap<BasicBlock *, unsigned> numbers;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    numbers.try_emplace(block, numbers.size());
  auto getPath = [&](CallInst *syncPoint) {
    std::vector<unsigned> path = {numbers.lookup(syncPoint->getParent())};
    for (Loop *loop = loops.getLoopFor(syncPoint->getParent()); loop;
         loop = loop->getParentLoop())
      path.insert(path.begin(), numbers.lookup(loop->getHeader()));
    return path;
  };
  SmallVector<CallInst *> syncPoints = findCalls(function, hook::syncPoint);
  sort(syncPoints, [&](CallInst *a, CallInst *b) {
    return a->getParent() == b->getParent() ? a->comesBefore(b)
                                            : getPath(a) < getPath(b);
  });
  return syncPoints;
}

namespace {
class CoroutineBuilder : IRBuilder<> {
public:
  explicit CoroutineBuilder(Function &kernel)
      : IRBuilder(kernel.getContext()), kernel(kernel) {}

  Function *run();

private:
  Value *field(size_t offset) { return createField(*this, thread, offset); }
  void storeWait(Wait wait) {
    CreateStore(getInt8(uint8_t(wait)), field(offsetof(Thread, wait)));
  }
  Value *begin();
  void suspendAt(CallInst *syncPoint, unsigned order);
  void recordObservation(Instruction *read);

  Function &kernel;
  Function *function = nullptr;
  Value *thread = nullptr;
  /// Returns to the scheduler.
  BasicBlock *leave = nullptr;
};
} // namespace

/// Returns the coroutine's handle.
Value *CoroutineBuilder::begin() {
  Value *null = ConstantPointerNull::get(getPtrTy());
  Value *id =
      CreateIntrinsic(Intrinsic::coro_id, {getInt32(0), null, null, null});
  Value *bytes = CreateIntrinsic(Intrinsic::coro_size, {getInt64Ty()}, {});
  Value *alignment = CreateIntrinsic(Intrinsic::coro_align, {getInt64Ty()}, {});
  Value *frame =
      CreateIntrinsic(Intrinsic::coro_begin,
                      {id, createRuntimeCall(*this, RuntimeCall::CpuAllocate,
                                             {bytes, alignment})});
  CreateStore(frame, field(offsetof(Thread, frame)));
  CreateStore(bytes, field(offsetof(Thread, frameBytes)));
  return frame;
}

void CoroutineBuilder::suspendAt(CallInst *syncPoint, unsigned order) {
  BasicBlock *before = syncPoint->getParent();
  BasicBlock *after = before->splitBasicBlock(syncPoint);
  before->getTerminator()->eraseFromParent();
  SetInsertPoint(before);
  storeWait(getWait(syncPoint));
  CreateStore(getInt32(getSiteId(*syncPoint)), field(offsetof(Thread, site)));
  CreateStore(getInt32(order), field(offsetof(Thread, order)));
  CreateStore(syncPoint->getArgOperand(1), field(offsetof(Thread, lanes)));
  Value *action = CreateIntrinsic(
      Intrinsic::coro_suspend, {ConstantTokenNone::get(Context), getFalse()});
  CreateSwitch(action, leave)->addCase(getInt8(0), after);

  SetInsertPoint(syncPoint);
  replaceWith(syncPoint,
              CreateLoad(getInt64Ty(), field(offsetof(Thread, lanes))));
}

void CoroutineBuilder::recordObservation(Instruction *read) {
  SetInsertPoint(read->getNextNode());
  Value *value =
      isa<AtomicCmpXchgInst>(read) ? CreateExtractValue(read, 0) : read;
  TypeSize bits = value->getType()->getPrimitiveSizeInBits();
  if (!bits)
    return;
  value = CreateZExtOrTrunc(CreateBitCast(CreateFreeze(value), getIntNTy(bits)),
                            getInt64Ty());
  Value *hash = field(offsetof(Thread, observed));
  CreateStore(
      CreateAdd(CreateMul(CreateLoad(getInt64Ty(), hash), getInt64(31)), value),
      hash);
}

Function *CoroutineBuilder::run() {
  convergeAtLatches(kernel);
  SmallVector<CallInst *> syncPoints = orderSyncPoints(kernel);

  function = Function::Create(FunctionType::get(getVoidTy(), getPtrTy(), false),
                              GlobalValue::ExternalLinkage,
                              kernel.getName() + ".thread", kernel.getParent());
  function->setPresplitCoroutine();
  function->setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);
  thread = function->getArg(0);
  BasicBlock *entry = BasicBlock::Create(Context, "", function);
  BasicBlock *body = &kernel.getEntryBlock();
  function->splice(function->end(), &kernel);

  SetInsertPoint(entry);
  Value *frame = begin();
  Value *block = CreateLoad(getPtrTy(), field(offsetof(Thread, block)));
  for (auto [argument, value] :
       zip(kernel.args(), loadArguments(*this, block, kernel)))
    argument.replaceAllUsesWith(value);
  CreateBr(body);
  hoistAllocas(*function);

  leave = BasicBlock::Create(Context, "leave");
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    SetInsertPoint(&instruction);
    if (instruction.hasMetadata(observedMetadata)) {
      recordObservation(&instruction);
    } else if (isa<ReturnInst>(instruction)) {
      storeWait(Wait::Ended);
      CreateBr(leave);
      instruction.eraseFromParent();
    }
  }
  leave->insertInto(function);
  SetInsertPoint(leave);
  CreateIntrinsic(Intrinsic::coro_end,
                  {frame, getFalse(), ConstantTokenNone::get(Context)});
  CreateRetVoid();

  for (auto [order, syncPoint] : enumerate(syncPoints))
    suspendAt(syncPoint, order);
  readIdsFromThread(*function, thread);
  return function;
}

void cpu::readIdsFromThread(Function &function, Value *thread) {
  for (CallInst *call : collectAll<CallInst>(function)) {
    bool isId = getCalleeName(call) == hook::id;
    if (!isId && getCalleeName(call) != hook::workgroup)
      continue;
    IRBuilder<> builder(call);
    Value *object =
        thread ? thread : createRuntimeCall(builder, RuntimeCall::CpuThread);
    if (!isThreadId(*call))
      object = builder.CreateLoad(
          builder.getPtrTy(),
          createField(builder, object, offsetof(Thread, block)));
    replaceWith(call, isId ? loadId(builder, object, getId(call))
                           : builder.CreateLoad(
                                 call->getType(),
                                 createField(builder, object,
                                             offsetof(Block, workgroup))));
  }
}

Function *cpu::buildCoroutine(Function &kernel) {
  return CoroutineBuilder(kernel).run();
}
