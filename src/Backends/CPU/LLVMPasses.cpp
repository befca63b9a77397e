// The passes that turn the LLVM IR of one thread into code for a whole block.

#include "Backends/CPU/ThreadCode.h"
#include "Backends/CPU/Tracing.h"
#include "IR/LLVMCalls.h"
#include "IR/Primitives.h"
#include "IR/SourceValue.h"
#include "LLVMTransforms/KernelModule.h"
#include "contracts/EmulatorCalls.h"
#include "contracts/TraceAbi.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// For each kernel, where its dynamic workgroup memory starts.
using WorkgroupBytes = std::map<Function *, uint64_t>;

/// Whether `kernel` calls a function that looks up the current Thread.
static bool needsThreads(Function &kernel) {
  return any_of(findReachable(kernel), [](Constant *reached) {
    return isRuntimeFunction(reached, RuntimeCall::CpuThread) ||
           isEmulatorCall(reached->getName());
  });
}

/// See gpurunnerSanitizeExpectPartialOrder().
static bool hasPartialOrder(Function &kernel, int64_t subgroupSize) {
  auto leavesOutLanes = [&](CallInst *sync) {
    auto *mask = dyn_cast<ConstantInt>(sync->getArgOperand(0));
    return !mask || mask->getValue().countr_one() < subgroupSize;
  };
  return any_of(findReachable(kernel), [&](Constant *reached) {
    auto *function = dyn_cast<Function>(reached);
    auto is = [&](EmulatorCall call) {
      return function->getName() == StringRef(getCallInfo(call).name);
    };
    return function &&
           (is(EmulatorCall::MBarrierInit) || is(EmulatorCall::NamedBarrier) ||
            is(EmulatorCall::ClusterWait) ||
            isRuntimeFunction(function, RuntimeCall::SanitizeFence) ||
            any_of(findCalls(*function, primitive::syncLanes), leavesOutLanes));
  });
}

static Status instrumentSyncs(llvm::Module &module, PassContext &context) {
  for (Function *kernel : context.getKernels(module)) {
    IRBuilder<> builder(&kernel->front().front());
    if (hasPartialOrder(*kernel, context.target.subgroupSize))
      createRuntimeCall(builder, RuntimeCall::SanitizeExpectPartialOrder);
  }
  for (Function &function : module) {
    for (CallInst *sync : findCalls(function, primitive::syncLanes)) {
      IRBuilder<> builder(sync);
      createSyncPoint(builder, Wait::Sync)
          ->setArgOperand(1, sync->getArgOperand(0));
      sync->eraseFromParent();
    }
  }
  // Accesses that are aligned on a GPU must be aligned here too.
  for (GlobalVariable &global : module.globals())
    if (global.getAddressSpace() == workgroupAddressSpace)
      global.setAlignment(std::max(global.getAlign().valueOrOne(), Align(16)));
  return {};
}

static Status placeMemory(llvm::Module &module, PassContext &context) {
  for (Function *kernel : context.getKernels(module))
    context.get<WorkgroupBytes>()[kernel] = placeWorkgroupMemory(*kernel);
  return {};
}

static Status addYields(llvm::Module &module, PassContext &context) {
  for (Function *kernel : context.getKernels(module)) {
    yieldInSpinLoops(*kernel, /*onPlainLoads=*/context.options.sanitize);
    preemptAtAtomics(*kernel);
  }
  return {};
}

static Status trackAllAccumulators(llvm::Module &module, PassContext &) {
  for (Function *function : listDefinitions(module))
    trackAccumulators(*function);
  return {};
}

/// Returns the kernel's KernelEntry.
static Constant *buildEntry(Function &kernel, const KernelInfo &info,
                            bool large, PassContext &context) {
  const KernelOptions &options = context.options;
  const gpurunner::Target &target = context.target;
  BlockFunction loops;
  bool isFiber = isForStepping(options);
  if (!options.cpu.alwaysUseCoroutines && !options.sanitize && !isFiber &&
      !needsThreads(kernel))
    loops = buildThreadLoops(kernel, info.requiredBlock, target, large);
  Function *function = loops.function ? loops.function : buildThread(kernel);
  function->addFnAttr(Attribute::NullPointerIsValid);
  function->addFnAttr("probe-stack", "inline-asm");
  if (large)
    compileInParts(*function, loops.function, context);
  if (!loops.function)
    isFiber ? buildFiber(*function) : buildCoroutine(*function);
  if (!info.isGuarded && !kernel.hasMetadata(traceMetadata))
    context.remarks.push_back(concat("kernel ", info.name, " runs as ",
                                     loops.function ? "loops"
                                     : isFiber      ? "fibers"
                                                    : "coroutines",
                                     large ? ", in parts" : ""));

  IRBuilder<> types(kernel.getContext());
  Constant *null = ConstantPointerNull::get(types.getPtrTy());
  return ConstantStruct::getAnon(
      {loops.function ? function : null, loops.function ? null : function,
       types.getInt64(context.get<WorkgroupBytes>()[&kernel]),
       types.getInt64(loops.spillBytes), types.getInt64(target.subgroupSize)});
}

/// Returns the TracedEntry for the KernelEntry of a traced `kernel`.
static Constant *addTable(Constant *entry, Function &kernel, MDNode &table) {
  IRBuilder<> builder(kernel.getContext());
  StringRef bytes = cast<MDString>(table.getOperand(0))->getString();
  return ConstantStruct::getAnon(
      {entry, builder.CreateGlobalString(bytes, "table", 0, kernel.getParent()),
       builder.getInt64(bytes.size())});
}

static Status buildBlocks(llvm::Module &module, PassContext &context) {
  // Few of a large kernel's passes would gain from the guard of a fast version,
  // so the general version, which comes first, is enough.
  StringSet<> largeKernels;
  auto isNeedless = [&](const KernelInfo &info) {
    return info.isGuarded && largeKernels.contains(info.name) &&
           !context.options.cpu.isTraced;
  };
  for (auto [kernel, info] :
       zip_equal(context.getKernels(module), context.image.kernels)) {
    if (!isNeedless(info)) {
      bool large = !isForStepping(context.options) && isLarge(*kernel);
      if (large && !info.isGuarded)
        largeKernels.insert(info.name);
      Constant *entry = buildEntry(*kernel, info, large, context);
      MDNode *table = kernel->getMetadata(traceMetadata);
      if (table)
        entry = addTable(entry, *kernel, *table);
      auto *global = new GlobalVariable(
          module, entry->getType(), /*isConstant=*/true,
          GlobalValue::ExternalLinkage, entry, getEntryName(*kernel));
      if (table)
        global->takeName(kernel);
      info.symbol = global->getName();
    }
    kernel->deleteBody();
  }
  std::erase_if(context.image.kernels, [&](const KernelInfo &info) {
    return isNeedless(info) || info.symbol.ends_with(TracedEntry::suffix);
  });
  // No sync points remain, so `convergent` would only hinder the optimiser.
  for (Function &function : module)
    if (!function.isIntrinsic())
      function.setNotConvergent();
  return {};
}

ArrayRef<LLVMPass> cpu::getLLVMPasses() {
  static constexpr LLVMPass passes[] = {
      {"cpu-instrument-syncs", "Tell the sanitizer of barriers for some lanes",
       instrumentSyncs},
      {"cpu-add-traced-kernels",
       "Copy each kernel, optimise it for the GPU, and add trace points",
       addTracedKernels},
      {"cpu-inline", "Inline functions into the kernels", inlineAll},
      {"cpu-track-accumulators",
       "For the sanitizer, check each use of the result of a wgmma",
       trackAllAccumulators},
      {"cpu-flatten", "Simplify, so that each kernel shows all its barriers",
       flatten},
      {"cpu-place-workgroup-memory",
       "Turn workgroup globals into places in the block's memory", placeMemory},
      {"cpu-yield-in-spin-loops",
       "Yield in each loop that may wait for another thread", addYields},
      {"cpu-relax-workgroup-atomics",
       "Make loads and stores of atomics on workgroup memory",
       onKernels<relaxWorkgroupAtomics>},
      {"cpu-build-blocks",
       "Split kernels at barriers into loops over threads, or else make "
       "coroutines",
       buildBlocks},
  };
  return passes;
}
