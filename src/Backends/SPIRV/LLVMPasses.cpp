// The table of SPIR-V legalization passes, and the smaller passes themselves.

#include "Backends/SPIRV/LLVMPasses.h"
#include "Backends/SPIRV/Hooks.h"
#include "IR/Primitives.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

/// Gives hooks and primitives their attributes, for the optimiser.
static void describeHooks(llvm::Module &module) {
  for (Function &function : module) {
    StringRef name = function.getName();
    if (is_contained({hook::threadId, hook::blockId, hook::blockSize,
                      hook::gridSize, primitive::dynamicBytes},
                     name)) {
      function.setDoesNotAccessMemory();
      function.setSpeculatable();
      // Merging two calls would make their axis non-constant.
      function.addFnAttr(Attribute::NoMerge);
    } else if (name == primitive::shuffle || name == primitive::activeLanes) {
      function.setOnlyAccessesInaccessibleMemory();
      function.setConvergent();
    } else if (name == hook::barrier || name == primitive::syncLanes) {
      function.setConvergent();
    } else {
      continue;
    }
    function.setDoesNotThrow();
    function.setWillReturn();
  }
}

/// Allocates the workgroup memory for the operands of emulated matrix ops.
static void provideScratch(const Kernel &kernel) {
  GlobalVariable *scratch = nullptr;
  for (CallInst *call : findCalls(kernel.function, primitive::scratch)) {
    if (!scratch)
      scratch = kernel.createWorkgroupWords(
          kernel.countSubgroups() * subgroupSize * primitive::scratchBytes / 4);
    replaceWith(call, ConstantExpr::getPointerCast(scratch, call->getType()));
  }
}

static Status flatten(llvm::Module &module, PassContext &context) {
  DeviceImage &image = context.image;
  SmallVector<Function *> kernels = context.getKernels(module);
  describeHooks(module);
  for (Function *kernel : kernels)
    kernel->setLinkage(GlobalValue::ExternalLinkage);
  internalizeModule(module, [&](const GlobalValue &value) {
    return is_contained(kernels, &value);
  });
  inlineIntoKernels(module, context.machine, kernels);

  for (auto [function, info] : zip_equal(kernels, image.kernels)) {
    giveValidName(*function);
    info.symbol = function->getName();
    endAbortedThreads(*function);
    Kernel kernel{*function, info, context.target, image};
    foldIds(kernel);
    provideScratch(kernel);
  }
  return {};
}

/// Fails at a call that inlining has left.
static Status checkCalls(const Kernel &kernel) {
  for (CallBase *call : collectAll<CallBase>(kernel.function)) {
    StringRef name = getCalleeName(call);
    if (name.empty())
      return kernel.refuse(*call, "a call through a pointer");
    if (!call->getCalledFunction()->isDeclaration())
      return kernel.refuse(*call, "recursion");
    if (name == "malloc" || name == "free")
      return kernel.refuse(*call, "allocating memory in a kernel");
  }
  return {};
}

/// Checks the workgroup memory limit again, now with padding and emulation.
static Status countWorkgroupMemory(Kernel &kernel) {
  auto arrays = make_filter_range(kernel.arrays, [](const Array &array) {
    return array.kind == Array::Kind::Workgroup;
  });
  // A driver may lay the arrays out in any order, and pad each for the next.
  unsigned alignment = 1;
  for (const Array &array : arrays)
    alignment = std::max(alignment, array.elementBytes);
  int64_t bytes = 0;
  for (const Array &array : arrays)
    bytes += int64_t(alignTo(array.bytes, alignment));
  int64_t &total = kernel.info.staticWorkgroupBytes;
  int64_t limit = kernel.target.limits.workgroupBytes;
  if (total <= limit && bytes > limit)
    return Failure(
        ExitStatus::Unavailable,
        concat("with padding and what its subgroup and matrix ops need here, "
               "the kernel takes ",
               bytes, " bytes of workgroup memory, but the device's limit is ",
               limit),
        kernel.image.site(getSiteId(kernel.function)));
  total = std::max(total, bytes);
  return {};
}

LegalModule &vulkan::getLegalModule(llvm::Module &module,
                                    PassContext &context) {
  auto &legal = context.get<LegalModule>();
  if (legal.kernels.empty())
    for (KernelInfo &info : context.image.kernels)
      legal.kernels.push_back({*module.getFunction(info.symbol), info,
                               context.target, context.image});
  return legal;
}

template <auto Step>
static Status onEach(llvm::Module &module, PassContext &context) {
  for (vulkan::Kernel &kernel : getLegalModule(module, context).kernels) {
    if constexpr (std::is_void_v<decltype(Step(kernel))>)
      Step(kernel);
    else
      GPURUNNER_TRY(Step(kernel));
  }
  return {};
}

static Status bindAllGlobals(llvm::Module &module, PassContext &context) {
  LegalModule &legal = getLegalModule(module, context);
  for (vulkan::Kernel &kernel : legal.kernels)
    GPURUNNER_TRY(bindGlobals(kernel, legal.globals));
  return {};
}

ArrayRef<LLVMPass> vulkan::getLLVMPasses() {
  static constexpr LLVMPass passes[] = {
      {"spirv-flatten", "Inline all functions into the kernels", flatten},
      {"spirv-check-calls", "Refuse the calls that inlining has left",
       onEach<checkCalls>},
      {"spirv-bind-arguments",
       "Read a kernel's arguments from the uniform buffer",
       onEach<bindArguments>},
      {"spirv-scalarize", "Take vectors and aggregates apart into scalars",
       onEach<scalarize>},
      {"spirv-lockstep",
       "Run all threads in lockstep where subgroup ops are emulated",
       onEach<runInLockstep>},
      {"spirv-fold-ids", "Fold the ids and sizes that the block size decides",
       onEach<foldIds>},
      {"spirv-call-math-library", "Call and inline our own math functions",
       onEach<callMathLibrary>},
      {"spirv-bind-globals", "Give each global an array or a place in a buffer",
       bindAllGlobals},
      {"spirv-lower-accesses",
       "Turn accesses into those of whole elements, or of buffer addresses",
       onEach<lowerAccesses>},
      {"spirv-legalize-floats",
       "Emulate the float types and ops that the device lacks",
       onEach<legalizeFloats>},
      {"spirv-expand-intrinsics",
       "Expand the intrinsics that SPIR-V has no instruction for",
       onEach<expandIntrinsics>},
      {"spirv-legalize-types",
       "Widen and split integers to the widths that the device has",
       onEach<legalizeTypes>},
      {"spirv-protect-zeros", "Hide signed zeros from a driver's folds",
       onEach<protectZeros>},
      {"spirv-structurize",
       "Give control flow the selections and loops that SPIR-V wants",
       onEach<structurize>},
      {"spirv-count-workgroup-memory",
       "Check all workgroup memory, ours too, against the limit",
       onEach<countWorkgroupMemory>},
  };
  return passes;
}
