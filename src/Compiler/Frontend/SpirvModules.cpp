// Turns each `spirv.module` into a `gpu.binary`. Upstream's passes leave it
// inside or next to its `gpu.module`; hand-written IR may have no `gpu.module`.

#include "Compiler/Frontend/SpirvModules.h"
#include "IR/Search.h"
#include "IR/Sites.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace gpurunner;

static StringRef getName(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return name ? name.getValue() : "";
}

/// Lowers the ABI attributes and deduces the VCE triple, where still needed.
static LogicalResult finish(spirv::ModuleOp kernels) {
  if (failed(verify(kernels)))
    return failure();
  if (kernels.getMemoryModel() == spirv::MemoryModel::OpenCL)
    return emitUnsupported(kernels.getLoc())
           << "this spirv.module is for OpenCL, and only Vulkan's can be run";
  auto passes = PassManager::on<spirv::ModuleOp>(kernels.getContext());
  if (kernels.getOps<spirv::EntryPointOp>().empty())
    passes.addPass(spirv::createSPIRVLowerABIAttributesPass());
  if (!kernels.getVceTriple())
    passes.addPass(spirv::createSPIRVUpdateVCEPass());
  return passes.run(kernels);
}

/// The module name by which `gpu.launch_func` refers to these kernels.
static StringRef findModuleName(spirv::ModuleOp kernels, ModuleOp module) {
  if (kernels->getParentOp() != module)
    return getName(kernels->getParentOp());
  StringRef own = getName(kernels), launched;
  own.consume_front("__spv__");
  module.walk([&](gpu::LaunchFuncOp launch) {
    SymbolRefAttr kernel = launch.getKernelAttr();
    if (kernel &&
        (kernel.getRootReference() == own ||
         (launched.empty() && kernels.lookupSymbol(kernel.getLeafReference()))))
      launched = kernel.getRootReference();
  });
  return launched.empty() ? own : launched;
}

static LogicalResult serialize(spirv::ModuleOp kernels, ModuleOp module) {
  SmallVector<uint32_t> words;
  if (failed(finish(kernels)) || failed(spirv::serialize(kernels, words)))
    return failure();
  MLIRContext *context = module.getContext();
  context->loadDialect<gpu::GPUDialect>();
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  StringRef name = findModuleName(kernels, module);
  auto object = gpu::ObjectAttr::get(
      spirv::getDefaultTargetEnv(context), gpu::CompilationTarget::Binary,
      builder.getStringAttr(StringRef(reinterpret_cast<char *>(words.data()),
                                      words.size_in_bytes())),
      DictionaryAttr(), gpu::KernelTableAttr());
  gpu::BinaryOp::create(builder, kernels.getLoc(), name, Attribute(),
                        builder.getArrayAttr(object));
  return success();
}

LogicalResult gpurunner::serializeSpirvModules(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect<spirv::SPIRVDialect>() ||
      module->getNumRegions() != 1 || module.getBodyRegion().empty())
    return success();
  llvm::StringSet<> names;
  for (Operation *kernels : collect<spirv::ModuleOp>(module)) {
    Operation *parent = kernels->getParentOp();
    if (parent != module &&
        (!isa<gpu::GPUModuleOp>(parent) || parent->getParentOp() != module))
      continue;
    if (failed(serialize(cast<spirv::ModuleOp>(kernels), module)))
      return failure();
    names.insert(getName(&module.getBody()->back()));
    kernels->erase();
  }
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (isa<gpu::GPUModuleOp>(op) && names.contains(getName(&op)))
      op.erase();
  return success();
}
