// Links object files with ORC's linking layer alone: LLJIT would bring a code
// generator into the Python extension. Imports are resolved up front, so that a
// missing one is reported at its first use.

#include "Jit/Linker.h"
#include "Jit/PerfMap.h"
#include "Jit/Symbolizer.h"
#include "loader/Symbols.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/Debugging/ELFDebugObjectPlugin.h"
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/BuryPointer.h"

#include <dlfcn.h>

using namespace llvm;
using namespace gpurunner;
using object::SymbolRef;

static Failure cannotLink(Error error) {
  return {ExitStatus::Rejected,
          "cannot link the compiled code: " + toString(std::move(error))};
}

namespace {
/// Frees the code that it has linked when it is destroyed.
struct Session : orc::ExecutionSession {
  Session()
      : ExecutionSession(cantFail(orc::SelfExecutorProcessControl::Create())) {}
  ~Session() { consumeError(endSession()); }

  orc::ObjectLinkingLayer layer{*this};
  orc::JITDylib &library = createBareJITDylib("code");
};

class LinkedObject : public LoadedObject {
public:
  explicit LinkedObject(std::unique_ptr<object::ObjectFile> file)
      : file(std::move(file)) {}
  /// GDB keeps its breakpoints in code that is freed, so no other code may get
  /// those addresses.
  ~LinkedObject() override {
    if (isDebugged)
      BuryPointer(std::move(session));
  }

  Status add(const SymbolResolver &resolve);

  Result<void *> find(const std::string &symbol) override;
  std::vector<SiteId> findFrames(std::span<const char *const> trace) override {
    return symbolize(*file, getCode(), trace);
  }
  std::span<const char> getCode() override;

private:
  std::unique_ptr<object::ObjectFile> file;
  const bool isDebugged = hasSourceLines(*file);
  bool isInPerfMap = false;
  std::unique_ptr<Session> session = std::make_unique<Session>();
  std::span<const char> code;
};
} // namespace

Result<void *> LinkedObject::find(const std::string &symbol) {
  Expected<orc::ExecutorSymbolDef> found = session->lookup(
      {{&session->library, orc::JITDylibLookupFlags::MatchAllSymbols}},
      session->intern(symbol));
  if (!found)
    return cannotLink(found.takeError());
  // The first lookup has linked the object.
  if (isDebugged && !std::exchange(isInPerfMap, true))
    addToPerfMap(*file, getCode().data());
  return found->getAddress().toPtr<void *>();
}

std::span<const char> LinkedObject::getCode() {
  if (!code.empty())
    return code;
  // All code is in one section, so any function gives its load address.
  for (const SymbolRef &symbol : file->symbols()) {
    if (cantFail(symbol.getType()) != SymbolRef::ST_Function ||
        !(cantFail(symbol.getFlags()) & SymbolRef::SF_Global))
      continue;
    if (Result<void *> loaded = find(cantFail(symbol.getName()).str());
        !loaded.failed())
      code = {static_cast<char *>(*loaded) - cantFail(symbol.getValue()),
              cantFail(symbol.getSection())->getSize()};
    break;
  }
  return code;
}

Status LinkedObject::add(const SymbolResolver &resolve) {
  orc::ObjectLinkingLayer &layer = session->layer;
  orc::JITDylib &library = session->library;
  layer.addPlugin(cantFail(orc::EHFrameRegistrationPlugin::Create(*session)));
  if (isDebugged) {
    Error error = Error::success();
    auto plugin = std::make_shared<orc::ELFDebugObjectPlugin>(
        *session, /*RequireDebugSections=*/true, /*AutoRegisterCode=*/true,
        error);
    cantFail(std::move(error));
    layer.addPlugin(std::move(plugin));
  }

  orc::SymbolMap imports;
  for (const SymbolRef &symbol : file->symbols()) {
    StringRef name = cantFail(symbol.getName());
    if (!(cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined) ||
        name.empty() || name == "_GLOBAL_OFFSET_TABLE_")
      continue;
    GPURUNNER_LET(address, resolve(name.str()));
    imports[session->intern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                      JITSymbolFlags::Exported};
  }
  if (Error error = joinErrors(
          library.define(orc::absoluteSymbols(imports)),
          layer.add(library, MemoryBuffer::getMemBuffer(
                                 file->getMemoryBufferRef(), false))))
    return cannotLink(std::move(error));
  return {};
}

Result<std::unique_ptr<LoadedObject>>
gpurunner::linkObject(std::string_view bytes, const SymbolResolver &resolve) {
  auto file = object::ObjectFile::createELFObjectFile({bytes, "code"});
  if (!file)
    return cannotLink(file.takeError());
  auto linked = std::make_unique<LinkedObject>(std::move(*file));
  GPURUNNER_TRY(linked->add(resolve));
  return linked;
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
