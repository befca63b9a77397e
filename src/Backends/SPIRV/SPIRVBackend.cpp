// From LLVM IR to SPIR-V for Vulkan. LLVM optimises each kernel as one
// function, the steps of Kernel.h take out what Vulkan lacks, and a Translator
// spells it.

#include "Backends/SPIRV/SPIRVBackend.h"
#include "Backends/CPU/Hooks.h"
#include "Backends/KernelModule.h"
#include "Backends/LLVMBackend.h"
#include "Backends/Libraries.h"
#include "Backends/SPIRV/DeviceLibrary.h"
#include "Backends/SPIRV/SPIRVLowering.h"
#include "Backends/SPIRV/Translator.h"
#include "Lowering/Primitives.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
class SPIRVBackend : public LLVMBackend {
public:
  using LLVMBackend::LLVMBackend;

  mlir::Attribute getObjectTarget(mlir::MLIRContext &context) override {
    return getSPIRVTargetAttr(context);
  }

private:
  void populateLowering(mlir::OpPassManager &passes, mlir::ModuleOp module,
                        std::vector<DeviceMessage> &messages) override {
    populateSPIRVPipeline(passes, module, target, messages);
  }
  Result<std::unique_ptr<TargetMachine>> createMachine() override;
  Status link(llvm::Module &module, TargetMachine &machine,
              ArrayRef<Function *> kernels, const KernelJob &job) override;
  Status emit(llvm::Module &module, TargetMachine &machine,
              const KernelJob &job) override;
};
} // namespace

/// It generates no code. It lends the optimiser a GPU's costs and data layout.
Result<std::unique_ptr<TargetMachine>> SPIRVBackend::createMachine() {
  if (StringRef(target.arch).compare_numeric("vulkan1.2") < 0 ||
      !target.computeTypes.contains("i64"))
    return Failure(ExitStatus::Unavailable,
                   concat("kernels need the buffer addresses of Vulkan 1.2 and "
                          "64-bit integers, which ",
                          target.arch,
                          " lacks; --device cpu can stand in for it"));
  GPURUNNER_TRY(requireSubgroupSize(subgroupSize));
  return createTargetMachine("nvptx64-nvidia-cuda", "sm_80", "+ptx70",
                             options.optLevel);
}

/// Tells the optimiser what it may do with calls of hooks and primitives.
static void describeHooks(llvm::Module &module) {
  for (Function &function : module) {
    StringRef name = function.getName();
    if (is_contained({hook::threadId, hook::blockId, hook::blockSize,
                      hook::gridSize, primitive::dynamicBytes},
                     name)) {
      function.setDoesNotAccessMemory();
      function.setSpeculatable();
      // Merging two calls would make a variable of their axis.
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

/// A thread that has failed an assertion just ends.
static void endAbortedThreads(Function &kernel) {
  SmallVector<CallInst *> aborts = collectCalls(kernel, primitive::abort);
  for (CallInst *abort : reverse(aborts)) {
    BasicBlock *block = abort->getParent();
    changeToUnreachable(abort);
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(kernel.getContext(), block);
  }
}

/// Matrix ops are expanded as on the CPU, and lay out their operands here.
static void provideScratch(const Kernel &kernel) {
  GlobalVariable *scratch = nullptr;
  for (CallInst *call : collectCalls(kernel.function, cpu::hook::scratch)) {
    if (!scratch)
      scratch = kernel.createWorkgroupWords(
          kernel.countSubgroups() * subgroupSize * cpu::hook::scratchBytes / 4);
    replaceWith(call, ConstantExpr::getPointerCast(scratch, call->getType()));
  }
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

Status SPIRVBackend::link(llvm::Module &module, TargetMachine &machine,
                          ArrayRef<Function *> kernels, const KernelJob &job) {
  DeviceImage &image = job.image;
  GPURUNNER_TRY(checkAllDefined(module, image, [](StringRef name) {
    return name.starts_with("__spirv_") || name.starts_with("__gpurunner_") ||
           name == cpu::hook::scratch || name == "malloc" || name == "free" ||
           isMathFunction(name);
  }));
  linkDeviceLibrary(module);
  describeHooks(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setConvergent();
    if (is_contained(kernels, &function)) {
      function.setLinkage(GlobalValue::ExternalLinkage);
      continue;
    }
    function.removeFnAttr(Attribute::NoInline);
    function.removeFnAttr(Attribute::OptimizeNone);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  internalizeModule(module, [&](const GlobalValue &value) {
    return is_contained(kernels, &value);
  });
  runPasses(module, machine, "always-inline,globaldce");

  for (auto [function, info] : zip_equal(kernels, image.kernels)) {
    giveValidName(*function);
    info.symbol = function->getName();
    endAbortedThreads(*function);
    Kernel kernel{*function, info, target, image};
    foldIds(kernel);
    provideScratch(kernel);
  }
  return {};
}

static Status legalize(Kernel &kernel, GlobalData &globals) {
  GPURUNNER_TRY(checkCalls(kernel));
  GPURUNNER_TRY(bindArguments(kernel));
  GPURUNNER_TRY(scalarize(kernel));
  runInLockstep(kernel);
  foldIds(kernel);
  callMathLibrary(kernel);
  GPURUNNER_TRY(bindGlobals(kernel, globals));
  GPURUNNER_TRY(lowerAccesses(kernel));
  legalizeFloats(kernel);
  expandIntrinsics(kernel);
  GPURUNNER_TRY(legalizeTypes(kernel));
  protectZeros(kernel);
  structurize(kernel);
  return {};
}

/// The kernel's own needs were within the limit, but ours come on top.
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

static void declareBlockSize(ModuleWriter &writer) {
  Id size = writer.declare(
      spv::Op::OpSpecConstantComposite,
      writer.getType(spv::Op::OpTypeVector, {writer.getInteger(32), 3}),
      {writer.getSpecialization(BlockSizeX),
       writer.getSpecialization(BlockSizeY),
       writer.getSpecialization(BlockSizeZ)});
  writer.decorate(size, spv::Decoration::BuiltIn,
                  {spv::BuiltIn::WorkgroupSize});
}

static void describeGlobals(ModuleWriter &writer, StringRef bytes) {
  auto note = [&](const std::string &text) {
    writer.add(Section::Debug, spv::Op::OpSourceExtension, spell(text));
  };
  if (!bytes.empty())
    note(concat(globalsSizePrefix, bytes.size()));
  constexpr size_t runBytes = 4096;
  for (size_t offset = 0; offset < bytes.size(); offset += runBytes)
    if (StringRef run = bytes.substr(offset, runBytes).rtrim('\0');
        !run.empty())
      note(concat(globalsDataPrefix, offset, " ",
                  toHex(run, /*LowerCase=*/true)));
}

Status SPIRVBackend::emit(llvm::Module &module, TargetMachine &machine,
                          const KernelJob &job) {
  DeviceImage &image = job.image;
  {
    auto timer = job.log.time(Stage::KernelCode);
    runPasses(module, machine,
              options.optLevel ? "function(separate-const-offset-from-gep,"
                                 "early-cse,load-store-vectorizer)"
                               : "function(sroa)");
    ModuleWriter writer;
    GlobalData globals;
    declareBlockSize(writer);
    for (KernelInfo &info : image.kernels) {
      Kernel kernel{*module.getFunction(info.symbol), info, target, image};
      GPURUNNER_TRY(legalize(kernel, globals));
      GPURUNNER_TRY(countWorkgroupMemory(kernel));
      GPURUNNER_TRY(Translator(kernel, writer).run());
    }
    describeGlobals(writer, globals.bytes);
    image.format = ImageFormat::Spirv;
    image.bytes = writer.finish();
  }
  GPURUNNER_TRY(job.log.record(Stage::KernelCode, image.name, "ll",
                               [&](raw_ostream &out) { out << module; }));
  return job.recordImage(Stage::KernelBinary, "spv");
}

std::unique_ptr<Backend>
gpurunner::createSPIRVBackend(const gpurunner::Target &target,
                              const KernelOptions &options) {
  return std::make_unique<SPIRVBackend>(target, options);
}
