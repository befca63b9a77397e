// Builds the LLVM module of a standalone program: host code, embedded images
// and C entry points. All else is internalized, so that several programs can be
// linked together.

#include "Emit/Packager.h"
#include "Emit/Exports.h"
#include "LLVMTransforms/HostModule.h"
#include "compat/Libcalls.h"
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

static void internalize(llvm::Module &module) {
  for (GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && !value.getName().starts_with("llvm."))
      value.setLinkage(GlobalValue::InternalLinkage);
}

static void linkCpuImage(PackageModule &host, DeviceImage &image,
                         const std::string &suffix) {
  std::unique_ptr<llvm::Module> kernels =
      readBitcode(image.bytes, host.module.getContext());
  // The runtime's host `free` waits for kernels, and would deadlock in one.
  if (Function *free = kernels->getFunction("free"))
    free->setName(getCallInfo(RuntimeCall::CpuFree).name);
  internalize(*kernels);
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
}

/// Adds a PLT-like import table, which the runtime fills in. The runtime cannot
/// export these symbols, since they would clash with libc's `free` and MLIR's
/// runtime libraries, so each gets a local stub that jumps through the table.
static Constant *addImports(llvm::Module &module,
                            std::vector<std::string> &names) {
  // Calls to these appear later: one in `main`, and the code generator's.
  std::set<std::string> used = {
      std::string(getCallInfo(RuntimeCall::Failed).name)};
  for (const Libcall &libcall : listLibcalls())
    used.insert(libcall.name);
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
  internalize(*module);
  SmallVector<Function *> wrappers;
  for (const Signature &signature : request.program.host.exports) {
    wrappers.push_back(addWordsWrapper(*module->getFunction(signature.symbol),
                                       !signature.results.empty()));
    checkDescriptors(signature, *wrappers.back());
  }
  Function *start = addStructorCalls(*module, /*areConstructors=*/true);
  Function *finish = addStructorCalls(*module, /*areConstructors=*/false);
  request.weights.define(*start);

  IRBuilder<> types(context);
  Constant *null = ConstantPointerNull::get(types.getPtrTy());
  Package &package = request.package;
  PackageModule host{*module, package, {}, null, null};
  for (auto [i, variant] : enumerate(package.variants)) {
    // Stateless images with the same code share their kernels.
    StringMap<std::vector<KernelInfo>> linked;
    for (auto [j, image] : enumerate(variant.images)) {
      if (image.format != ImageFormat::Bitcode)
        continue;
      if (!isHost(variant.kind)) {
        embedForOffload(host, variant, image,
                        concat("_", request.digest, "_", j));
        continue;
      }
      auto [first, isNew] = linked.try_emplace(image.bytes);
      if (isNew || !image.isStateless)
        linkCpuImage(host, image, concat(".", i, ".", j));
      else
        for (auto [own, other] : zip_equal(image.kernels, first->second))
          own.symbol = other.symbol;
      first->second = image.kernels;
      image.bytes.clear();
      image.format = ImageFormat::Object;
    }
  }
  // Without -g, the line numbers are site ids, which would mislead a debugger.
  if (any_of(module->debug_compile_units(), [](const DICompileUnit *unit) {
        return unit->getFilename() == siteFile;
      }))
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
