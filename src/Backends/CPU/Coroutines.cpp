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

static bool syncsOnlyInHeader(Loop &loop) {
  size_t count = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (getCalleeName(&instruction) == hook::syncPoint &&
          (block != loop.getHeader() || count++))
        return false;
  return true;
}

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
    if (syncsOnlyInHeader(*loop))
      continue;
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
class ThreadBuilder : IRBuilder<> {
public:
  explicit ThreadBuilder(Function &kernel)
      : IRBuilder(kernel.getContext()), kernel(kernel) {}

  Function *run();

private:
  Value *field(size_t offset) { return createField(*this, thread, offset); }
  void storeWait(Wait wait) {
    CreateStore(getInt8(uint8_t(wait)), field(offsetof(Thread, wait)));
  }
  void suspendAt(CallInst *syncPoint, unsigned order);
  void recordObservation(Instruction *read);

  Function &kernel;
  Value *thread = nullptr;
};
} // namespace

void ThreadBuilder::suspendAt(CallInst *syncPoint, unsigned order) {
  SetInsertPoint(syncPoint);
  storeWait(getWait(syncPoint));
  CreateStore(getInt32(getSiteId(*syncPoint)), field(offsetof(Thread, site)));
  CreateStore(getInt32(order), field(offsetof(Thread, order)));
  CreateStore(syncPoint->getArgOperand(1), field(offsetof(Thread, lanes)));
  createCall(*this, hook::suspend, getVoidTy());
  replaceWith(syncPoint,
              syncPoint->use_empty()
                  ? nullptr
                  : CreateLoad(getInt64Ty(), field(offsetof(Thread, lanes))));
}

void ThreadBuilder::recordObservation(Instruction *read) {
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

Function *ThreadBuilder::run() {
  convergeAtLatches(kernel);
  SmallVector<CallInst *> syncPoints = orderSyncPoints(kernel);

  Function *function =
      Function::Create(FunctionType::get(getVoidTy(), getPtrTy(), false),
                       GlobalValue::ExternalLinkage,
                       kernel.getName() + ".thread", kernel.getParent());
  function->setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);
  thread = function->getArg(0);
  BasicBlock *entry = BasicBlock::Create(Context, "", function);
  BasicBlock *body = &kernel.getEntryBlock();
  function->splice(function->end(), &kernel);

  SetInsertPoint(entry);
  Value *block = CreateLoad(getPtrTy(), field(offsetof(Thread, block)));
  for (auto [argument, value] :
       zip(kernel.args(), loadArguments(*this, block, kernel)))
    argument.replaceAllUsesWith(value);
  CreateBr(body);
  hoistAllocas(*function);

  for (Instruction *instruction : collectAll(*function)) {
    if (instruction->hasMetadata(observedMetadata)) {
      recordObservation(instruction);
    } else if (isa<ReturnInst>(instruction)) {
      SetInsertPoint(instruction);
      storeWait(Wait::Ended);
    }
  }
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

Function *cpu::buildThread(Function &kernel) {
  return ThreadBuilder(kernel).run();
}

void cpu::buildCoroutine(Function &thread) {
  thread.setPresplitCoroutine();
  IRBuilder<> builder(&thread.front(),
                      thread.front().getFirstNonPHIOrDbgOrAlloca());
  Value *null = ConstantPointerNull::get(builder.getPtrTy());
  Value *none = ConstantTokenNone::get(thread.getContext());
  Value *id = builder.CreateIntrinsic(Intrinsic::coro_id,
                                      {builder.getInt32(0), null, null, null});
  Type *size = builder.getInt64Ty();
  Value *bytes = builder.CreateIntrinsic(Intrinsic::coro_size, {size}, {});
  Value *alignment = builder.CreateIntrinsic(Intrinsic::coro_align, {size}, {});
  Value *frame = builder.CreateIntrinsic(
      Intrinsic::coro_begin,
      {id, createRuntimeCall(builder, RuntimeCall::CpuAllocate,
                             {bytes, alignment})});
  for (auto [value, offset] : {std::pair(frame, offsetof(Thread, frame)),
                               {bytes, offsetof(Thread, frameBytes)}})
    builder.CreateStore(value, createField(builder, thread.getArg(0), offset));

  SmallVector<ReturnInst *> returns = collectAll<ReturnInst>(thread);
  BasicBlock *leave = BasicBlock::Create(thread.getContext(), "leave", &thread);
  builder.SetInsertPoint(leave);
  builder.CreateIntrinsic(Intrinsic::coro_end,
                          {frame, builder.getFalse(), none});
  builder.CreateRetVoid();
  for (ReturnInst *end : returns)
    ReplaceInstWithInst(end, BranchInst::Create(leave));

  for (CallInst *call : findCalls(thread, hook::suspend)) {
    BasicBlock *before = call->getParent();
    BasicBlock *after = before->splitBasicBlock(call);
    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    Value *action = builder.CreateIntrinsic(Intrinsic::coro_suspend,
                                            {none, builder.getFalse()});
    builder.CreateSwitch(action, leave)->addCase(builder.getInt8(0), after);
    call->eraseFromParent();
  }
}

void cpu::buildFiber(Function &thread) {
  for (CallInst *call : findCalls(thread, hook::suspend)) {
    IRBuilder<> builder(call);
    Type *pointer = builder.getPtrTy();
    Value *frame =
        createField(builder, thread.getArg(0), offsetof(Thread, frame));
    builder.CreateCall(
        FunctionType::get(builder.getVoidTy(), pointer, false),
        builder.CreateLoad(pointer, builder.CreateLoad(pointer, frame)), frame);
    call->eraseFromParent();
  }
}
