// Optimises the CPU's form of a kernel with a GPU's cost model. For as long as
// that takes, the calls that stand for the GPU's instructions have the effects
// of those instructions.

#include "Backends/CPU/ThreadCode.h"
#include "Backends/CPU/Tracing.h"
#include "IR/Primitives.h"
#include "contracts/EmulatorCalls.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// Code generators turn longer copies and fills into loops.
static constexpr uint64_t maxInlineCopyBytes = 128;

/// Hoisting drops an instruction's location, but keeps its annotations.
static void annotateWithSites(Function &kernel) {
  for (Instruction &instruction : instructions(kernel))
    if (instruction.mayReadOrWriteMemory())
      instruction.addAnnotationMetadata(std::to_string(getSiteId(instruction)));
}

SiteId cpu::getOriginalSite(const Instruction &instruction) {
  SiteId site = getSiteId(instruction);
  if (MDNode *notes = instruction.getMetadata(LLVMContext::MD_annotation);
      notes && !site)
    if (auto *text = dyn_cast<MDString>(notes->getOperand(0)))
      text->getString().getAsInteger(10, site);
  return site;
}

/// Whether it moves data only through its arguments, by the time that the sync
/// point after it returns.
static bool isMatrixCall(StringRef name) {
  using enum EmulatorCall;
  return any_of(
      std::array{Multiply, LoadMatrices, StoreMatrices},
      [&](auto call) { return name == StringRef(getCallInfo(call).name); });
}

static void assumeHardwareEffects(Function &callee) {
  StringRef name = callee.getName();
  if (isMatrixCall(name)) {
    callee.setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
    if (name == StringRef(getCallInfo(EmulatorCall::LoadMatrices).name))
      callee.addParamAttr(/*row*/ 1, Attribute::ReadOnly);
  } else if (is_contained({accessMarker, primitive::shuffle,
                           primitive::activeLanes, primitive::dynamicBytes},
                          name)) {
    callee.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  } else {
    return;
  }
  callee.setDoesNotThrow();
  callee.setWillReturn();
  callee.setConvergent();
  callee.addFnAttr(Attribute::NoMerge);
  for (Argument &argument : callee.args())
    if (argument.getType()->isPointerTy())
      argument.addAttr(Attribute::getWithCaptureInfo(callee.getContext(),
                                                     CaptureInfo::none()));
}

static SmallVector<CallInst *> findMatrixCalls(Function &kernel) {
  SmallVector<CallInst *> calls = collectAll<CallInst>(kernel);
  erase_if(calls,
           [](CallInst *call) { return !isMatrixCall(getCalleeName(call)); });
  return calls;
}

static void expandLongCopies(Function &kernel, TargetMachine &machine) {
  TargetTransformInfo costs = machine.getTargetTransformInfo(kernel);
  for (MemIntrinsic *call : collectAll<MemIntrinsic>(kernel)) {
    auto *length = dyn_cast<ConstantInt>(call->getLength());
    if (length && length->getZExtValue() <= maxInlineCopyBytes)
      continue;
    if (auto *copy = dyn_cast<MemCpyInst>(call))
      expandMemCpyAsLoop(copy, costs);
    else if (auto *fill = dyn_cast<MemSetInst>(call))
      expandMemSetAsLoop(fill);
    else if (!expandMemMoveAsLoop(cast<MemMoveInst>(call), costs))
      continue;
    call->eraseFromParent();
  }
}

void cpu::optimiseForGpu(llvm::Module &module, ArrayRef<Function *> kernels,
                         TargetMachine &machine, unsigned optLevel) {
  SmallVector<std::pair<WeakVH, AttributeList>> saved;
  for (Function &function : module) {
    saved.emplace_back(&function, function.getAttributes());
    if (function.isDeclaration()) {
      assumeHardwareEffects(function);
    } else if (!is_contained(kernels, &function)) {
      // Interprocedural passes would change an internal function even so.
      function.setLinkage(GlobalValue::ExternalLinkage);
      function.removeFnAttr(Attribute::AlwaysInline);
      function.addFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::OptimizeNone);
    }
  }
  for (Function *kernel : kernels) {
    annotateWithSites(*kernel);
    for (CallInst *call : findMatrixCalls(*kernel)) {
      Instruction *syncPoint = call->getNextNode();
      while (getCalleeName(syncPoint) != hook::syncPoint)
        syncPoint = syncPoint->getNextNode();
      syncPoint->eraseFromParent();
    }
  }

  Triple host = module.getTargetTriple();
  module.setTargetTriple(machine.getTargetTriple());
  runPasses(module, machine, concat("default<O", optLevel, ">"));
  for (Function *kernel : kernels) {
    runPasses(*kernel, machine,
              optLevel ? "scalarize-masked-mem-intrin,"
                         "separate-const-offset-from-gep,gvn,infer-alignment,"
                         "load-store-vectorizer,early-cse"
                       : "scalarize-masked-mem-intrin");
    // AMD's expansions would call its own intrinsics.
    if (machine.getTargetTriple().isNVPTX())
      runPasses(*kernel, machine, "atomic-expand");
    runPasses(*kernel, "lower-switch");
    expandLongCopies(*kernel, machine);
  }
  module.setTargetTriple(host);

  for (auto &[function, attributes] : saved)
    if (function)
      cast<Function>(function)->setAttributes(attributes);
  for (Function *kernel : kernels) {
    for (CallInst *call : findMatrixCalls(*kernel)) {
      IRBuilder<> builder(call->getNextNode());
      builder.SetCurrentDebugLocation(call->getDebugLoc());
      createSyncPoint(builder, Wait::Blocked);
    }
  }
}
