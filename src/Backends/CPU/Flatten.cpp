// After this a kernel is one function with one return, in which every barrier
// and every use of workgroup memory can be seen.

#include "Backends/CPU/Flatten.h"
#include "Backends/CPU/ThreadCode.h"
#include "IR/LLVMCalls.h"
#include "IR/Primitives.h"
#include "LLVMTransforms/ControlFlow.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/LoopAnalyses.h"
#include "LLVMTransforms/Passes.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// A loop of at most so many trips, and instructions in all, is unrolled.
static constexpr unsigned maxUnrolledTrips = 32;
static constexpr unsigned maxUnrolledSize = 1024;

/// Tells the optimiser what it may do with calls of hooks.
static void declareHooks(llvm::Module &module) {
  IRBuilder<> types(module.getContext());
  auto declare = [&](StringRef name, Type *result, auto... parameters) {
    auto *function = cast<Function>(
        module.getOrInsertFunction(name, result, parameters...).getCallee());
    function->setDoesNotThrow();
    return function;
  };
  Function *id = declare(hook::id, types.getInt64Ty(), types.getInt32Ty());
  for (Function *pure :
       {id, declare(hook::workgroup, types.getPtrTy(workgroupAddressSpace)),
        declare(hook::spill, types.getPtrTy())}) {
    pure->setDoesNotAccessMemory();
    pure->setWillReturn();
    pure->setSpeculatable();
  }
  Function *meet = declare(hook::meet, types.getInt64Ty(), types.getInt32Ty(),
                           types.getInt64Ty());
  meet->setConvergent();
  // Merging two calls would make a variable of their first argument.
  for (Function *function : {id, meet})
    function->addFnAttr(Attribute::NoMerge);
}

static void foldBlockSize(Function &kernel, const Dim3 &block,
                          int64_t maxThreads) {
  for (CallInst *call : findCalls(kernel, hook::id)) {
    Id id = getId(call);
    bool isKnown = block != Dim3{};
    int64_t bound = id >= BlockIdX         ? int64_t(1) << 31
                    : !isKnown             ? maxThreads
                    : id == LinearThreadId ? volume(block)
                                           : block[id];
    call->addRangeRetAttr(ConstantRange(APInt(64, 0), APInt(64, bound)));
    if (isKnown && id >= BlockSizeX && id < GridSizeX)
      call->replaceAllUsesWith(
          ConstantInt::get(call->getType(), block[id - BlockSizeX]));
    else if (bound == 1)
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), 0));
  }
}

/// A thread's short loops would otherwise keep the loop over the threads from
/// being the innermost.
static void requestUnrolling(Function &kernel) {
  LoopAnalyses analyses(kernel);
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    unsigned trips = analyses.evolution.getSmallConstantTripCount(loop),
             size = 0;
    bool hasEffects = false;
    for (BasicBlock *block : loop->blocks()) {
      size += block->size();
      hasEffects |= any_of(*block, [](Instruction &instruction) {
        return isa<CallInst>(instruction) && instruction.mayHaveSideEffects();
      });
    }
    bool isShort = loop->isInnermost() && !hasEffects && trips &&
                   trips <= maxUnrolledTrips && trips * size <= maxUnrolledSize;
    LLVMContext &context = kernel.getContext();
    if (isShort)
      loop->setLoopID(makePostTransformationMetadata(
          context, loop->getLoopID(), {},
          MDNode::get(context,
                      MDString::get(context, "llvm.loop.unroll.full"))));
  }
}

static bool hasIrreducibleCycle(Function *kernel) {
  DominatorTree dominators(*kernel);
  ReversePostOrderTraversal<const Function *> order(kernel);
  return containsIrreducibleCFG<const BasicBlock *>(order,
                                                    LoopInfo(dominators));
}

/// Neither way to run a kernel has a stack that lasts across a barrier.
static void allocateDynamicallyInBlock(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && (call->getIntrinsicID() == Intrinsic::stackrestore ||
                 call->isLifetimeStartOrEnd())) {
      call->eraseFromParent();
      continue;
    }
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || variable->isStaticAlloca())
      continue;
    IRBuilder<> builder(variable);
    Value *bytes = builder.CreateMul(
        builder.CreateZExtOrTrunc(variable->getArraySize(),
                                  builder.getInt64Ty()),
        builder.getInt64(kernel.getDataLayout().getTypeAllocSize(
            variable->getAllocatedType())));
    variable->replaceAllUsesWith(createAllocation(
        builder, bytes, builder.getInt64(variable->getAlign().value())));
    variable->eraseFromParent();
  }
}

/// A thread that has failed an assertion just ends; the device sees to the
/// rest.
static void endAbortedThreads(Function &kernel) {
  for (CallInst *abort : findCalls(kernel, primitive::abort)) {
    BasicBlock *block = abort->getParent();
    changeToUnreachable(abort);
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(kernel.getContext(), block);
  }
}

/// Deals with a function that could not be inlined, such as a recursive one.
static Status finishCallee(Function &callee, const DeviceImage &image) {
  auto refuse = [&](Instruction &instruction, const char *what) {
    return Failure(
        ExitStatus::Unavailable,
        concat("the CPU device cannot ", what,
               " in a function that is recursive or called through a "
               "pointer"),
        image.site(getSiteId(instruction)));
  };
  yieldInSpinLoops(callee);
  for (CallInst *meet : findCalls(callee, hook::meet)) {
    if (getWait(meet) != Wait::Converge || !meet->use_empty())
      return refuse(*meet, "wait for other threads");
    meet->eraseFromParent();
  }
  for (Instruction &instruction : instructions(callee))
    for (Value *operand : instruction.operand_values())
      if (isa<Constant>(operand) && operand->getType()->isPointerTy())
        if (auto *global =
                dyn_cast<GlobalVariable>(getUnderlyingObject(operand));
            global && global->getAddressSpace() == workgroupAddressSpace)
          return refuse(instruction, "declare workgroup memory");
  for (CallInst *abort : findCalls(callee, primitive::abort))
    abort->setCalledFunction(
        declareRuntimeCall(*callee.getParent(), RuntimeCall::CpuAbort));
  readIdsFromThread(callee, /*thread=*/nullptr);
  return {};
}

Status cpu::inlineIntoKernels(llvm::Module &module, TargetMachine &machine,
                              ArrayRef<Function *> kernels,
                              const DeviceImage &image, const Target &target) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setConvergent();
    function.addFnAttr(Attribute::NullPointerIsValid);
    function.setCallingConv(CallingConv::C);
    if (is_contained(kernels, &function))
      continue;
    function.removeFnAttr(Attribute::NoInline);
    function.removeFnAttr(Attribute::OptimizeNone);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  runPasses(module, machine, "always-inline,globaldce");
  declareHooks(module);
  for (auto [kernel, info] : zip_equal(kernels, image.kernels)) {
    foldBlockSize(*kernel, info.requiredBlock, target.limits.threadsPerBlock);
    endAbortedThreads(*kernel);
  }

  constexpr const char *simplify =
      "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
  runPasses(module, machine,
            concat("function(", simplify, ",loop(loop-rotate))"));
  for (Function *kernel : kernels)
    requestUnrolling(*kernel);
  runPasses(module, machine,
            concat("function(loop-unroll<O1;no-partial;no-runtime;no-peeling;"
                   "no-upperbound;full-unroll-max=0>,",
                   simplify, ",mergereturn)"));

  // The later steps know a cycle only if it is a loop, with one way in.
  for (Function *kernel : kernels)
    if (hasIrreducibleCycle(kernel))
      normalizeControlFlow(*kernel);

  for (Function &function : module) {
    if (is_contained(kernels, &function)) {
      hoistAllocas(function);
      allocateDynamicallyInBlock(function);
    } else if (!function.isDeclaration()) {
      function.removeFnAttr(Attribute::AlwaysInline);
      GPURUNNER_TRY(finishCallee(function, image));
    }
  }
  return {};
}

uint64_t cpu::placeWorkgroupMemory(Function &kernel) {
  WorkgroupLayout layout = layOutWorkgroupMemory(kernel);
  auto dynamicStart = int64_t(alignTo(layout.bytes, blockAlignment));
  for (GlobalVariable &global : kernel.getParent()->globals())
    if (global.getAddressSpace() == workgroupAddressSpace &&
        global.isDeclaration())
      layout.offsets[&global] = dynamicStart;

  convertUsersOfConstantsToInstructions(
      SmallVector<Constant *>(make_first_range(layout.offsets)), &kernel);
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstInsertionPt());
  Value *base = createBase(builder, hook::workgroup);
  for (auto [global, offset] : layout.offsets)
    global->replaceUsesWithIf(
        createField(builder, base, offset), [&](Use &use) {
          auto *user = dyn_cast<Instruction>(use.getUser());
          return user && user->getFunction() == &kernel;
        });
  return dynamicStart;
}

void cpu::relaxWorkgroupAtomics(Function &kernel) {
  MDNode *mark = MDNode::get(kernel.getContext(), {});
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
    if (!atomic || atomic->getPointerAddressSpace() != workgroupAddressSpace ||
        atomic->hasMetadata(observedMetadata))
      continue;
    IRBuilder<> builder(atomic);
    Value *address = atomic->getPointerOperand();
    LoadInst *old = builder.CreateLoad(atomic->getType(), address);
    old->setMetadata(wasAtomicMetadata, mark);
    builder.CreateStore(buildAtomicRMWValue(atomic->getOperation(), builder,
                                            old, atomic->getValOperand()),
                        address);
    atomic->replaceAllUsesWith(old);
    atomic->eraseFromParent();
  }
}
