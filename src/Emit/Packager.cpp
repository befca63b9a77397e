// Only the C functions are visible outside the module, so any number of
// programs can be linked together.

#include "Emit/Packager.h"
#include "Emit/Exports.h"
#include "LLVMTransforms/HostModule.h"
#include "loader/Symbols.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace gpurunner;

std::unique_ptr<llvm::Module> gpurunner::readBitcode(StringRef bytes,
                                                     LLVMContext &context) {
  return cantFail(
      parseBitcodeFile(MemoryBufferRef(bytes, "mlir-gpu-runner"), context));
}

static void hideDefinitions(llvm::Module &module) {
  for (GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && !value.getName().starts_with("llvm."))
      value.setLinkage(GlobalValue::InternalLinkage);
}

static void linkCpuImage(PackageModule &host, DeviceImage &image,
                         const std::string &suffix) {
  std::unique_ptr<llvm::Module> kernels =
      readBitcode(image.bytes, host.module.getContext());
  // The host's `free` would wait for the very kernel that calls it.
  if (Function *free = kernels->getFunction("free"))
    free->setName(getCallInfo(RuntimeCall::CpuFree).name);
  hideDefinitions(*kernels);
  for (KernelInfo &kernel : image.kernels) {
    GlobalValue *entry = kernels->getNamedValue(kernel.symbol);
    entry->setName(kernel.symbol += suffix);
    entry->setLinkage(GlobalValue::ExternalLinkage);
  }
  Linker::linkModules(host.module, std::move(kernels));
  for (const KernelInfo &kernel : image.kernels) {
    GlobalValue *entry = host.module.getNamedValue(kernel.symbol);
    entry->setLinkage(GlobalValue::InternalLinkage);
    host.addSymbol(kernel.symbol, entry);
  }
  image.bytes.clear();
  image.format = ImageFormat::Object;
}

/// The runtime has its own `free`, and functions that MLIR's libraries have
/// too, so it exports none of them. Each is a local symbol that jumps through a
/// table.
static Constant *addImports(llvm::Module &module,
                            std::vector<std::string> &names) {
  // LLVM calls two of these of its own accord, and `main` the third.
  std::set<std::string> used = {
      "__truncsfbf2", "__truncdfbf2",
      std::string(getCallInfo(RuntimeCall::Failed).name)};
  for (Function &function : module)
    if (function.isDeclaration() &&
        getBuiltInSymbols().find(function.getName().str()).address)
      used.insert(function.getName().str());
  names.assign(used.begin(), used.end());

  auto *type =
      ArrayType::get(PointerType::get(module.getContext(), 0), names.size());
  auto *slots = new GlobalVariable(
      module, type, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(type), "__gpurunner_imports");
  appendToCompilerUsed(module, slots);
  module.appendModuleInlineAsm(".text");
  for (auto [i, name] : enumerate(names))
    module.appendModuleInlineAsm(
        concat(name, ": jmp *__gpurunner_imports+", 8 * i, "(%rip)"));
  return slots;
}

static Constant *addConstant(llvm::Module &module, Constant *value) {
  return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, value);
}

Result<std::unique_ptr<llvm::Module>>
gpurunner::buildPackage(LLVMContext &context, PackageRequest request) {
  std::unique_ptr<llvm::Module> module =
      readBitcode(request.program.host.object, context);
  hideDefinitions(*module);
  SmallVector<Function *> wrappers;
  for (const Signature &signature : request.program.host.exports) {
    wrappers.push_back(addWordsWrapper(*module->getFunction(signature.symbol),
                                       !signature.results.empty()));
    checkDescriptors(signature, *wrappers.back());
  }
  Function *start = addStructorCalls(*module, /*areConstructors=*/true);
  Function *finish = addStructorCalls(*module, /*areConstructors=*/false);

  IRBuilder<> types(context);
  Constant *null = ConstantPointerNull::get(types.getPtrTy());
  Package &package = request.package;
  PackageModule host{*module, package, {}, null, null};
  for (auto [i, variant] : enumerate(package.variants)) {
    for (auto [j, image] : enumerate(variant.images)) {
      if (image.format != ImageFormat::Bitcode)
        continue;
      if (isHost(variant.kind))
        linkCpuImage(host, image, concat(".", i, ".", j));
      else
        embedForOffload(host, variant, image,
                        concat("_", request.digest, "_", j));
    }
  }
  // Their lines are sites.
  StripDebugInfo(*module);

  Constant *imports = addImports(*module, package.imports);
  std::string bytes = writePackage(package);
  Constant *fields = ConstantStruct::getAnon(
      {types.getInt64(packageFormat),
       addConstant(*module, ConstantDataArray::getString(context, bytes,
                                                         /*AddNull=*/false)),
       types.getInt64(bytes.size()), imports,
       addConstant(*module,
                   ConstantArray::get(
                       ArrayType::get(types.getPtrTy(), host.symbols.size()),
                       host.symbols)),
       host.findKernel, host.findVariable, start, finish, null});
  auto *embedded = new GlobalVariable(
      *module, fields->getType(), /*isConstant=*/false,
      GlobalValue::InternalLinkage, fields, "__gpurunner_program");

  GPURUNNER_LET(names, nameExports(request.program));
  for (auto [signature, name, wrapper] :
       zip_equal(request.program.host.exports, names, wrappers)) {
    addCFunction(name, signature, *wrapper, *embedded);
    if (request.wantsMain &&
        signature.symbol == request.program.host.signature.symbol)
      addMain(signature, *wrapper, *embedded);
  }
  return module;
}
