// Links object files with LLJIT. Imports are resolved up front, so that a
// missing one is reported at its first use.

#include "Jit/Linker.h"
#include "Codegen/Codegen.h"
#include "IR/Outlined.h"
#include "loader/Symbols.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/TargetParser/Host.h"

#include <dlfcn.h>

using namespace llvm;
using namespace gpurunner;
using object::SymbolRef;

static Failure cannotLink(Error error) {
  return {ExitStatus::Rejected,
          "cannot link the compiled code: " + toString(std::move(error))};
}

/// A crash in such a function is located by unwinding to its caller.
static bool isShared(const SymbolRef &symbol) {
  return cantFail(symbol.getName()).starts_with(sharedPrefix);
}

namespace {
class LinkedObject : public LoadedObject {
public:
  LinkedObject(std::unique_ptr<object::ObjectFile> file,
               std::unique_ptr<orc::LLJIT> jit)
      : file(std::move(file)), jit(std::move(jit)) {}

  Result<void *> find(const std::string &symbol) override {
    Expected<orc::ExecutorAddr> address = jit->lookup(symbol);
    if (!address)
      return cannotLink(address.takeError());
    return address->toPtr<void *>();
  }

  SiteId findSite(const char *address) override;

private:
  std::unique_ptr<object::ObjectFile> file;
  std::unique_ptr<orc::LLJIT> jit;
};
} // namespace

SiteId LinkedObject::findSite(const char *address) {
  // All code is in one section, so any exported function gives its load
  // address.
  auto anchor = find_if(file->symbols(), [](const SymbolRef &symbol) {
    return cantFail(symbol.getType()) == SymbolRef::ST_Function &&
           cantFail(symbol.getFlags()) & SymbolRef::SF_Global;
  });
  if (anchor == file->symbol_end())
    return 0;
  Result<void *> loaded = find(cantFail(anchor->getName()).str());
  if (loaded.failed())
    return 0;
  uint64_t offset =
      address - static_cast<char *>(*loaded) + cantFail(anchor->getValue());
  if (offset >= cantFail(anchor->getSection())->getSize())
    return 0;
  for (object::ELFSymbolRef symbol : file->symbols())
    if (isShared(symbol) &&
        offset - cantFail(symbol.getValue()) < symbol.getSize())
      return 0;

  // Merged instructions have line 0, so use the closest preceding nonzero line.
  std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(*file);
  uint64_t nearest = 0;
  SiteId site = 0;
  for (const auto &unit : dwarf->compile_units())
    if (const auto *table = dwarf->getLineTableForUnit(unit.get()))
      for (const DWARFDebugLine::Row &row : table->Rows)
        if (row.Line && !row.EndSequence && row.Address.Address <= offset &&
            row.Address.Address >= nearest)
          std::tie(nearest, site) = std::pair(row.Address.Address, row.Line);
  return site;
}

static Expected<std::unique_ptr<orc::LLJIT>> createJit() {
  findLLVMTarget(Triple(sys::getProcessTriple()));
  orc::LLJITBuilder builder;
  // It compiles nothing, and so need not know the processor.
  builder.setJITTargetMachineBuilder(
      orc::JITTargetMachineBuilder(Triple(sys::getProcessTriple())));
  builder.setLinkProcessSymbolsByDefault(false);
  builder.setPlatformSetUp(orc::setUpInactivePlatform);
  return builder.create();
}

Result<std::unique_ptr<LoadedObject>>
gpurunner::linkObject(std::string_view bytes, const SymbolResolver &resolve) {
  MemoryBufferRef buffer(bytes, "code");
  auto file = object::ObjectFile::createObjectFile(buffer);
  if (!file)
    return cannotLink(file.takeError());
  Expected<std::unique_ptr<orc::LLJIT>> jit = createJit();
  if (!jit)
    return cannotLink(jit.takeError());
  if (any_of((*file)->symbols(), isShared))
    cast<orc::ObjectLinkingLayer>((*jit)->getObjLinkingLayer())
        .addPlugin(cantFail(orc::EHFrameRegistrationPlugin::Create(
            (*jit)->getExecutionSession())));

  orc::SymbolMap imports;
  for (const SymbolRef &symbol : (*file)->symbols()) {
    StringRef name = cantFail(symbol.getName());
    if (!(cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined) ||
        name.empty() || name == "_GLOBAL_OFFSET_TABLE_")
      continue;
    GPURUNNER_LET(address, resolve(name.str()));
    imports[(*jit)->mangleAndIntern(name)] = {
        orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
  }
  if (Error error = joinErrors(
          (*jit)->getMainJITDylib().define(orc::absoluteSymbols(imports)),
          (*jit)->addObjectFile(MemoryBuffer::getMemBuffer(buffer, false))))
    return cannotLink(std::move(error));
  return std::make_unique<LinkedObject>(std::move(*file), std::move(*jit));
}

Result<std::unique_ptr<LoadedObject>>
gpurunner::linkKernels(std::string_view bytes) {
  return linkObject(bytes, [](std::string name) -> Result<void *> {
    if (name == "free")
      name = getCallInfo(RuntimeCall::CpuFree).name;
    if (void *own = getBuiltInSymbols().find(name).address)
      return own;
    if (void *address = dlsym(RTLD_DEFAULT, name.c_str()))
      return address;
    return Failure(ExitStatus::Unavailable,
                   concat("the C library lacks '", name, "'"));
  });
}
