// Simplifies each kernel into a single function with one return, in which every
// sync point and every use of workgroup memory is visible.

#include "Backends/CPU/ThreadCode.h"
#include "Codegen/Codegen.h"
#include "IR/LLVMCalls.h"
#include "IR/Primitives.h"
#include "IR/SourceValue.h"
#include "LLVMTransforms/ControlFlow.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/LoopAnalyses.h"
#include "LLVMTransforms/Passes.h"
#include "LLVMTransforms/Uniformity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LoopRotationUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// Limits on the trip count and unrolled size of a loop to unroll fully.
static constexpr unsigned maxUnrolledTripCount = 32;
static constexpr unsigned maxUnrolledSize = 1024;
/// Unrolling a loop takes time in proportion to the whole kernel.
static constexpr unsigned maxUnrolledLoops = 128;

/// That of the workgroup memory of any block of the cluster.
static constexpr unsigned clusterAddressSpace = 7;

void cpu::declareHooks(llvm::Module &module) {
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
  Function *syncPoint = declare(hook::syncPoint, types.getInt64Ty(),
                                types.getInt32Ty(), types.getInt64Ty());
  syncPoint->setConvergent();
  // Merging two calls would make their first argument non-constant.
  for (Function *function : {id, syncPoint})
    function->addFnAttr(Attribute::NoMerge);
}

void cpu::foldBlockSize(Function &kernel, const Dim3 &block,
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

/// Like loop-rotate, which for each loop updates the dominators and the SCEVs
/// of all that follows it.
static void rotateLoops(Function &kernel, TargetMachine &machine) {
  constexpr unsigned maxHeaderSize = 16;
  runPasses(kernel, "loop-simplify,lcssa");
  LoopAnalyses analyses(kernel);
  TargetTransformInfo costs = machine.getTargetTransformInfo(kernel);
  SmallVector<Loop *> loops = analyses.loops.getLoopsInPreorder();
  for (Loop *loop : reverse(loops))
    LoopRotation(loop, &analyses.loops, &costs, &analyses.assumptions,
                 /*DT=*/nullptr, /*SE=*/nullptr, /*MSSAU=*/nullptr,
                 kernel.getDataLayout(), /*RotationOnly=*/false, maxHeaderSize,
                 /*IsUtilMode=*/false);
}

/// Marks short loops for full unrolling, so that the loop over the threads
/// becomes the innermost, and can be vectorised.
static void requestUnrolling(Function &kernel) {
  LoopAnalyses analyses(kernel);
  unsigned requests = 0;
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    unsigned tripCount = analyses.evolution.getSmallConstantTripCount(loop),
             size = 0;
    bool hasEffects = false;
    for (BasicBlock *block : loop->blocks()) {
      size += block->size();
      hasEffects |= any_of(*block, [](Instruction &instruction) {
        return isa<CallInst>(instruction) && instruction.mayHaveSideEffects();
      });
    }
    bool isShort = loop->isInnermost() && !hasEffects && tripCount &&
                   tripCount <= maxUnrolledTripCount &&
                   tripCount * size <= maxUnrolledSize;
    LLVMContext &context = kernel.getContext();
    if (isShort && ++requests <= maxUnrolledLoops)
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

/// Moves dynamic allocas to memory that the runtime allocates, because neither
/// thread loops nor coroutines preserve the stack across a barrier.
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
    replaceWith(variable,
                createRuntimeCall(
                    builder, RuntimeCall::CpuAllocate,
                    {bytes, builder.getInt64(variable->getAlign().value())}));
  }
}

/// Lowers the hooks in a function that was not inlined, e.g. a recursive one.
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
  for (CallInst *syncPoint : findCalls(callee, hook::syncPoint)) {
    if (getWait(syncPoint) != Wait::Converge || !syncPoint->use_empty())
      return refuse(*syncPoint, "wait for other threads");
    syncPoint->eraseFromParent();
  }
  for (Instruction &instruction : instructions(callee))
    for (Value *operand : instruction.operand_values())
      if (isa<Constant>(operand) && operand->getType()->isPointerTy())
        if (auto *global =
                dyn_cast<GlobalVariable>(getUnderlyingObject(operand));
            global && global->getAddressSpace() == workgroupAddressSpace)
          return refuse(instruction, "declare workgroup memory");
  for (auto [name, what] : {std::pair{hook::exit, "end a thread"},
                            {hook::staticBytes, "measure workgroup memory"}})
    if (auto calls = findCalls(callee, name); !calls.empty())
      return refuse(*calls.front(), what);
  for (CallInst *abort : findCalls(callee, primitive::abort))
    abort->setCalledFunction(
        declareRuntimeCall(*callee.getParent(), RuntimeCall::CpuAbort));
  readIdsFromThread(callee, /*thread=*/nullptr);
  return {};
}

static void simplifyAll(llvm::Module &module, ArrayRef<Function *> kernels,
                        TargetMachine &machine) {
  constexpr const char *simplify =
      "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
  runPasses(module, machine, concat("function(", simplify, ")"));
  for (Function *kernel : kernels) {
    rotateLoops(*kernel, machine);
    requestUnrolling(*kernel);
  }
  runPasses(module, machine,
            concat("function(loop-unroll<O1;no-partial;no-runtime;no-peeling;"
                   "no-upperbound;full-unroll-max=0>,",
                   simplify, ",mergereturn)"));
}

Status cpu::flatten(llvm::Module &module, PassContext &context) {
  SmallVector<Function *> kernels = context.getKernels(module);
  declareHooks(module);
  for (auto [kernel, info] : zip_equal(kernels, context.image.kernels)) {
    foldBlockSize(*kernel, info.requiredBlock,
                  context.target.limits.threadsPerBlock);
    for (CallInst *size : findCalls(*kernel, hook::staticBytes))
      replaceWith(size,
                  ConstantInt::get(size->getType(), info.staticWorkgroupBytes));
    // An abort that has posted no failure just ends its thread.
    for (CallInst *call : findCalls(*kernel, hook::exit))
      call->setCalledFunction(module.getOrInsertFunction(
          primitive::abort, call->getFunctionType()));
    endAbortedThreads(*kernel);
  }

  // Fibers need none of this, which would reorder and merge their lines.
  if (!isForStepping(context.options))
    simplifyAll(module, kernels, context.machine);

  // Later passes use LoopInfo, which does not see irreducible cycles.
  for (Function *kernel : kernels)
    if (hasIrreducibleCycle(kernel))
      normalizeControlFlow(*kernel);

  for (Function &function : module) {
    if (is_contained(kernels, &function)) {
      hoistAllocas(function);
      allocateDynamicallyInBlock(function);
    } else if (!function.isDeclaration()) {
      function.removeFnAttr(Attribute::AlwaysInline);
      GPURUNNER_TRY(finishCallee(function, context.image));
    }
  }
  return {};
}

/// On a GPU, 32 bits hold an address in workgroup memory, so programs keep no
/// more. All of a cluster's memory is near `base`, which supplies the rest.
static void widenAddresses(Function &kernel, Value *base) {
  for (IntToPtrInst *cast : collectAll<IntToPtrInst>(kernel)) {
    if (!cast->getType()->isPointerTy() ||
        !is_contained({workgroupAddressSpace, clusterAddressSpace},
                      cast->getAddressSpace()))
      continue;
    IRBuilder<> builder(cast);
    Value *distance = builder.CreateSub(
        builder.CreateZExtOrTrunc(cast->getOperand(0), builder.getInt32Ty()),
        builder.CreatePtrToInt(base, builder.getInt32Ty()));
    replaceWith(
        cast, builder.CreateAddrSpaceCast(builder.CreatePtrAdd(base, distance),
                                          cast->getType()));
  }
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
    replaceUsesIn(kernel, global, createField(builder, base, offset));
  widenAddresses(kernel, base);
  return dynamicStart;
}

void cpu::relaxWorkgroupAtomics(Function &kernel) {
  MDNode *mark = MDNode::get(kernel.getContext(), {});
  for (AtomicRMWInst *atomic : collectAll<AtomicRMWInst>(kernel)) {
    if (atomic->getPointerAddressSpace() != workgroupAddressSpace ||
        atomic->hasMetadata(observedMetadata))
      continue;
    IRBuilder<> builder(atomic);
    Value *address = atomic->getPointerOperand();
    LoadInst *old = builder.CreateLoad(atomic->getType(), address);
    old->setMetadata(wasAtomicMetadata, mark);
    Value *updated = buildAtomicRMWValue(atomic->getOperation(), builder, old,
                                         atomic->getValOperand());
    builder.CreateStore(updated, address)->setMetadata(wasAtomicMetadata, mark);
    replaceWith(atomic, old);
  }
}
