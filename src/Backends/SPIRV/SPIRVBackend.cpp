// The Vulkan backend. Each kernel is inlined into one function, optimised by
// LLVM, legalized by the passes of LLVMPasses.cpp, and translated to SPIR-V.

#include "Backends/SPIRV/SPIRVBackend.h"
#include "Backends/Common/LLVMBackend.h"
#include "Backends/Common/Libraries.h"
#include "Backends/SPIRV/Kernel.h"
#include "Backends/SPIRV/LLVMPasses.h"
#include "Backends/SPIRV/SPIRVLowering.h"
#include "Backends/SPIRV/Translator.h"
#include "IR/Primitives.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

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
  void populateTargetLowering(mlir::OpPassManager &passes,
                              mlir::ModuleOp module) override {
    populateSPIRVPipeline(passes, module, target);
  }
  Result<std::unique_ptr<TargetMachine>> createMachine() override;
  ArrayRef<LLVMPass> getPasses() const override { return getLLVMPasses(); }
  Status link(llvm::Module &module, PassContext &context) override;
  Status emit(llvm::Module &module, PassContext &context,
              const KernelJob &job) override;
  Status list(llvm::Module &, PassContext &, const KernelJob &) override {
    return Failure(ExitStatus::Rejected,
                   "only a Vulkan driver has the machine code for Vulkan; use "
                   "--emit spirv, and read that with spirv-dis");
  }
};
} // namespace

/// The NVPTX machine only supplies a GPU's cost model and data layout.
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

Status SPIRVBackend::link(llvm::Module &module, PassContext &context) {
  DeviceImage &image = context.image;
  GPURUNNER_TRY(checkAllDefined(module, image, [](StringRef name) {
    return name.starts_with("__spirv_") || name.starts_with("__gpurunner_") ||
           name == primitive::scratch || name == "malloc" || name == "free" ||
           isMathFunction(name);
  }));
  linkDeviceLibrary(module);
  return context.run(module, "spirv-flatten");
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
    writer.add(Section::Debug, spv::Op::OpSourceExtension, encodeString(text));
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

Status SPIRVBackend::emit(llvm::Module &module, PassContext &context,
                          const KernelJob &job) {
  DeviceImage &image = job.image;
  {
    auto timer = job.log.time(Stage::KernelCode);
    runPasses(module, context.machine,
              options.optLevel ? "function(separate-const-offset-from-gep,"
                                 "early-cse,load-store-vectorizer)"
                               : "function(sroa)");
    GPURUNNER_TRY(context.run(
        module,
        "spirv-check-calls,spirv-bind-arguments,spirv-scalarize,"
        "spirv-lockstep,spirv-fold-ids,spirv-call-math-library,"
        "spirv-bind-globals,spirv-lower-accesses,spirv-legalize-floats,"
        "spirv-expand-intrinsics,spirv-legalize-types,spirv-protect-zeros,"
        "spirv-structurize,spirv-count-workgroup-memory"));
    ModuleWriter writer;
    declareBlockSize(writer);
    LegalModule &legal = getLegalModule(module, context);
    for (Kernel &kernel : legal.kernels)
      GPURUNNER_TRY(Translator(kernel, writer).run());
    describeGlobals(writer, legal.globals.bytes);
    image.format = ImageFormat::Spirv;
    image.bytes = writer.finish();
  }
  GPURUNNER_TRY(job.log.record(Stage::KernelCode, image.name, "ll",
                               [&](raw_ostream &out) { out << module; }));
  return job.recordImage(Stage::KernelBinary, "spv");
}

BackendInfo gpurunner::getSPIRVBackend() {
  return {.kind = DeviceKind::Vulkan,
          .create = makeBackend<SPIRVBackend>,
          .registerPasses = registerGpuRunnerSPIRVPasses,
          .binary = ImageFormat::Spirv,
          .fatbin = ImageFormat::Spirv,
          .hasBitcode = false,
          .needsCapabilities = true};
}
