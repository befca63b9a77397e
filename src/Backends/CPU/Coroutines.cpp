// The general way to run a kernel: each thread is a coroutine of LLVM's, which
// suspends wherever it meets others. BlockRun decides when it goes on.

#include "Backends/CPU/ThreadCode.h"
#include "Codegen/Codegen.h"
#include "IR/LLVMCalls.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// Lanes that skip a place in a loop must not run ahead into the next trip, for
/// they would seem to be behind.
static void convergeAtLatches(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SetVector<Loop *> converging;
  for (CallInst *meet : findCalls(function, hook::meet))
    if (getWait(meet) == Wait::Converge)
      for (Loop *loop = loops.getLoopFor(meet->getParent()); loop;
           loop = loop->getParentLoop())
        converging.insert(loop);
  for (Loop *loop : converging) {
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    BasicBlock *latch = SplitBlockPredecessors(loop->getHeader(), latches, "",
                                               &dominators, &loops);
    IRBuilder<> builder(latch->getTerminator());
    createMeet(builder, Wait::Converge);
  }
}

/// The calls of hook::meet, each after those that lead to it, and those in a
/// loop before any that follow the loop.
static SmallVector<CallInst *> listMeetsInOrder(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  DenseMap<BasicBlock *, unsigned> numbers;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    numbers.try_emplace(block, numbers.size());
  auto getPath = [&](CallInst *meet) {
    std::vector<unsigned> path = {numbers.lookup(meet->getParent())};
    for (Loop *loop = loops.getLoopFor(meet->getParent()); loop;
         loop = loop->getParentLoop())
      path.insert(path.begin(), numbers.lookup(loop->getHeader()));
    return path;
  };
  SmallVector<CallInst *> meets = findCalls(function, hook::meet);
  sort(meets, [&](CallInst *a, CallInst *b) {
    return a->getParent() == b->getParent() ? a->comesBefore(b)
                                            : getPath(a) < getPath(b);
  });
  return meets;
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
  void suspendAt(CallInst *meet, unsigned order);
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
  Value *frame = CreateIntrinsic(
      Intrinsic::coro_begin, {id, createAllocation(*this, bytes, alignment)});
  CreateStore(frame, field(offsetof(Thread, frame)));
  CreateStore(bytes, field(offsetof(Thread, frameBytes)));
  return frame;
}

void CoroutineBuilder::suspendAt(CallInst *meet, unsigned order) {
  BasicBlock *before = meet->getParent();
  BasicBlock *after = before->splitBasicBlock(meet);
  before->getTerminator()->eraseFromParent();
  SetInsertPoint(before);
  storeWait(getWait(meet));
  CreateStore(getInt32(getSiteId(*meet)), field(offsetof(Thread, site)));
  CreateStore(getInt32(order), field(offsetof(Thread, order)));
  CreateStore(meet->getArgOperand(1), field(offsetof(Thread, lanes)));
  Value *action = CreateIntrinsic(
      Intrinsic::coro_suspend, {ConstantTokenNone::get(Context), getFalse()});
  CreateSwitch(action, leave)->addCase(getInt8(0), after);

  SetInsertPoint(meet);
  meet->replaceAllUsesWith(
      CreateLoad(getInt64Ty(), field(offsetof(Thread, lanes))));
  meet->eraseFromParent();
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
  SmallVector<CallInst *> meets = listMeetsInOrder(kernel);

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

  for (auto [order, meet] : enumerate(meets))
    suspendAt(meet, order);
  readIdsFromThread(*function, thread);
  return function;
}

void cpu::readIdsFromThread(Function &function, Value *thread) {
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    CallInst *id = asCallOf(&instruction, hook::id);
    if (!id && !asCallOf(&instruction, hook::workgroup))
      continue;
    IRBuilder<> builder(&instruction);
    Value *object =
        thread ? thread : createRuntimeCall(builder, RuntimeCall::CpuThread);
    if (!id || getId(id) >= BlockIdX)
      object = builder.CreateLoad(
          builder.getPtrTy(),
          createField(builder, object, offsetof(Thread, block)));
    instruction.replaceAllUsesWith(
        id ? loadId(builder, object, getId(id))
           : builder.CreateLoad(
                 instruction.getType(),
                 createField(builder, object, offsetof(Block, workgroup))));
    instruction.eraseFromParent();
  }
}

Function *cpu::buildCoroutine(Function &kernel) {
  return CoroutineBuilder(kernel).run();
}
