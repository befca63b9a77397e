// From LLVM IR to PTX, and on to a cubin or a fatbin.

#include "Backends/NVPTX/NVPTXBackend.h"
#include "Backends/KernelModule.h"
#include "Backends/LLVMBackend.h"
#include "Backends/Libraries.h"
#include "Backends/LineInfo.h"
#include "Backends/LoadLoops.h"
#include "Backends/NVPTX/DynamicStack.h"
#include "Backends/NVPTX/Miscompiles.h"
#include "Backends/NVPTX/NVVMLowering.h"
#include "Backends/NVPTX/NarrowIndices.h"
#include "Backends/NVPTX/Toolkit.h"
#include "Cache/Cache.h"
#include "Target/Targets.h"
#include "cuda/PtxLog.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpurunner;

static constexpr char deviceLibrary[] = {
#include "NVPTXDeviceLibrary.inc"
};

namespace {
class NVPTXBackend : public LLVMBackend {
public:
  NVPTXBackend(const gpurunner::Target &target, const KernelOptions &options)
      : LLVMBackend(target, options), toolkit(options.cudaPath) {}

  std::string fingerprintFiles() override;

  mlir::Attribute getObjectTarget(mlir::MLIRContext &context) override {
    return getNVVMTargetAttr(context, target, options.optLevel);
  }

private:
  void populateLowering(mlir::OpPassManager &passes, mlir::ModuleOp module,
                        std::vector<DeviceMessage> &messages) override {
    populateNVVMPipeline(passes, module, target, messages);
  }
  Result<std::unique_ptr<TargetMachine>> createMachine() override;
  Status link(llvm::Module &module, TargetMachine &machine,
              ArrayRef<Function *> kernels, const KernelJob &job) override;
  Status emit(llvm::Module &module, TargetMachine &machine,
              const KernelJob &job) override;

  Toolkit toolkit;
};
} // namespace

std::string NVPTXBackend::fingerprintFiles() {
  std::string fingerprint = LLVMBackend::fingerprintFiles();
  if (Result<std::string> path = toolkit.findLibdevice(); !path.failed())
    fingerprint += hashFile(*path);
  if (options.format == ImageFormat::Ptx)
    return fingerprint;

  // Hashing tens of megabytes would cost a hit more than all else.
  for (const char *name : {"ptxas", "fatbinary"}) {
    Result<std::string> path = toolkit.findTool(name);
    sys::fs::file_status status;
    if (!path.failed() && !sys::fs::status(*path, status))
      fingerprint += serialize(
          *path, status.getSize(),
          status.getLastModificationTime().time_since_epoch().count());
  }
  return fingerprint;
}

Result<std::unique_ptr<TargetMachine>> NVPTXBackend::createMachine() {
  Result<gpurunner::Target> known = findTarget(target.arch);
  if (known.failed() || known->kind != DeviceKind::Cuda)
    return Failure(
        ExitStatus::Unavailable,
        concat("LLVM 22 cannot compile for ", target.arch,
               "; give the newest architecture that the GPU can run"));
  GPURUNNER_TRY(requireSubgroupSize(known->subgroupSize));
  int64_t ptxVersion = std::min(target.extra("ptx"), getPtxVersion(INT32_MAX));
  if (options.format != ImageFormat::Ptx) {
    GPURUNNER_LET(newest, toolkit.getPtxVersion());
    ptxVersion = std::min(ptxVersion, newest);
  }
  if (ptxVersion < target.extra("min_ptx"))
    return Failure(
        ExitStatus::Unavailable,
        concat("the CUDA driver or toolkit is too old for ", target.arch));
  return createTargetMachine("nvptx64-nvidia-cuda", target.arch,
                             concat("+ptx", ptxVersion), options.optLevel);
}

/// Lets an error of ptxas be traced to the op that wrote the line.
static void markInlinePtx(llvm::Module &module) {
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !call->isInlineAsm())
        continue;
      auto *ptx = cast<InlineAsm>(call->getCalledOperand());
      call->setCalledOperand(
          InlineAsm::get(ptx->getFunctionType(),
                         concat(ptx->getAsmString().str(), " ",
                                cuda::ptxSiteMarker, getSiteId(instruction)),
                         ptx->getConstraintString(), ptx->hasSideEffects()));
    }
  }
}

Status NVPTXBackend::link(llvm::Module &module, TargetMachine &,
                          ArrayRef<Function *> kernels, const KernelJob &job) {
  DeviceImage &image = job.image;
  // Whatever links the bitcode may call any of its functions.
  SmallVector<Function *> visible =
      options.stopsAtBitcode ? listDefinitions(module) : to_vector(kernels);
  markInlinePtx(module);
  for (Function *function : listDefinitions(module))
    lowerDynamicAllocas(*function, image.messages);
  // The two use each other.
  linkAssembly(module, deviceLibrary);
  linkMessageRing(module);
  linkAssembly(module, deviceLibrary);
  if (!options.stopsAtBitcode) {
    GPURUNNER_TRY(linkIfUsed(module, image, "__nv_",
                             [&] { return toolkit.findLibdevice(); }));
    GPURUNNER_TRY(checkAllDefined(module, image, [](StringRef name) {
      return is_contained(
          {"malloc", "free", "vprintf", "__assertfail", "__nvvm_reflect"},
          name);
    }));
  }
  replaceSitesByLines(module, image, options.lineInfoFile);

  for (GlobalValue &value : module.global_values())
    if (!value.getName().starts_with("llvm."))
      giveValidName(value);
  exportKernels(module, image, kernels, visible, CallingConv::PTX_Kernel);
  for (auto [function, kernel] : zip_equal(kernels, image.kernels)) {
    const Dim3 &block = kernel.requiredBlock;
    if (block == Dim3{} || function->hasFnAttribute("nvvm.reqntid"))
      continue;
    // The assembler then leaves registers for all of the block's threads.
    function->addFnAttr("nvvm.maxntid",
                        concat(block[0], ",", block[1], ",", block[2]));
    // Without this, it holds loads back to save registers for more blocks.
    if (options.optLevel && !options.sanitize &&
        !function->hasFnAttribute("nvvm.minctasm") &&
        unrollStreamingLoops(*function))
      function->addFnAttr("nvvm.minctasm", "1");
  }
  return {};
}

/// A small block has room for the most registers that a thread can have, so the
/// assembler need not know its size. PTX that has no such bound is fit for the
/// driver's linker, and so for our cache of cubins.
static void dropNeedlessBounds(llvm::Module &module, const DeviceImage &image) {
  constexpr int64_t registersPerBlock = 65536, registersPerThread = 256;
  for (const KernelInfo &kernel : image.kernels) {
    Function &function = *module.getFunction(kernel.symbol);
    if (kernel.requiredBlock != Dim3{} &&
        volume(kernel.requiredBlock) <=
            registersPerBlock / registersPerThread &&
        !function.hasFnAttribute("nvvm.minctasm"))
      function.removeFnAttr("nvvm.maxntid");
  }
}

Status NVPTXBackend::emit(llvm::Module &module, TargetMachine &machine,
                          const KernelJob &job) {
  DeviceImage &image = job.image;
  {
    auto timer = job.log.time(Stage::KernelCode);
    dropNeedlessBounds(module, image);
    if (options.optLevel)
      for (Function *function : listDefinitions(module))
        narrowIndices(*function);
    for_each(module, prepareForBackend);
    image.format = ImageFormat::Ptx;
    image.bytes = prepareForAssembler(
        emitCode(module, machine, CodeGenFileType::AssemblyFile));
  }
  GPURUNNER_TRY(job.recordImage(Stage::KernelCode, "ptx"));
  if (options.format == ImageFormat::Ptx)
    return {};

  auto timer = job.log.time(Stage::KernelBinary);
  GPURUNNER_TRY(toolkit.assemble(image, target.arch, options.format));
  return job.recordImage(Stage::KernelBinary, image.format == ImageFormat::Cubin
                                                  ? "cubin"
                                                  : "fatbin");
}

std::unique_ptr<Backend>
gpurunner::createNVPTXBackend(const gpurunner::Target &target,
                              const KernelOptions &options) {
  return std::make_unique<NVPTXBackend>(target, options);
}
