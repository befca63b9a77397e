// Implements GDB's JIT interface, which LLDB reads too, and perf's map file.
// ORC's own plugin never withdraws an object, so a debugger would go on writing
// breakpoints into memory that a later program has got.

#include "Jit/Debuggers.h"
#include "contracts/Status.h"

#include "llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Format.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace gpurunner;

// LLVM defines these, and debuggers look for them by name.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" jit_descriptor __jit_debug_descriptor;
extern "C" void __jit_debug_register_code();
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// Guards the debugger's list and perf's file.
static std::mutex mutex;

static void notifyDebugger(jit_actions_t action, jit_code_entry &entry) {
  __jit_debug_descriptor.action_flag = action;
  __jit_debug_descriptor.relevant_entry = &entry;
  __jit_debug_register_code();
}

/// Anyone may have made a file of that name, and an earlier process may have
/// had this one's id.
static int openPerfMap() {
  static pid_t writer = 0;
  int file =
      open(gpurunner::concat("/tmp/perf-", getpid(), ".map").c_str(),
           O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
           0600);
  struct stat status{};
  if (file < 0 ||
      (fstat(file, &status) == 0 && status.st_uid == geteuid() &&
       status.st_nlink == 1 &&
       (std::exchange(writer, getpid()) == getpid() || !ftruncate(file, 0))))
    return file;
  close(file);
  return -1;
}

static void writePerfMap(jitlink::LinkGraph &graph) {
  int file = openPerfMap();
  if (file < 0)
    return;
  raw_fd_ostream map(file, /*shouldClose=*/true);
  for (const jitlink::Symbol *symbol : graph.defined_symbols()) {
    if (!symbol->isCallable() || !symbol->hasName())
      continue;
    map << format_hex_no_prefix(symbol->getAddress().getValue(), 1) << ' '
        << format_hex_no_prefix(symbol->getSize(), 1) << ' ';
    map.write_escaped(*symbol->getName()) << '\n';
  }
  // The program runs as well without a profile.
  map.close();
  map.clear_error();
}

namespace {
class DebuggerPlugin : public orc::ObjectLinkingLayer::Plugin {
public:
  explicit DebuggerPlugin(const object::ObjectFile &file)
      : file(file), copy(file.getData()) {}

  void modifyPassConfig(orc::MaterializationResponsibility &,
                        jitlink::LinkGraph &,
                        jitlink::PassConfiguration &passes) override {
    // A debugger needs the addresses of all the code that it has lines for.
    passes.PrePrunePasses.emplace_back(jitlink::markAllSymbolsLive);
    passes.PostAllocationPasses.emplace_back([this](jitlink::LinkGraph &graph) {
      recordAddresses(graph);
      std::scoped_lock lock(mutex);
      writePerfMap(graph);
      return Error::success();
    });
  }
  /// Only now is the code in place, and so safe to put breakpoints in.
  Error notifyEmitted(orc::MaterializationResponsibility &) override;
  Error notifyRemovingResources(orc::JITDylib &, orc::ResourceKey) override;
  Error notifyFailed(orc::MaterializationResponsibility &) override {
    return Error::success();
  }
  void notifyTransferringResources(orc::JITDylib &, orc::ResourceKey,
                                   orc::ResourceKey) override {}

private:
  void recordAddresses(jitlink::LinkGraph &graph);

  const object::ObjectFile &file;
  /// What the debugger reads: the object, with the addresses of its sections.
  std::string copy;
  std::optional<jit_code_entry> entry;
};
} // namespace

void DebuggerPlugin::recordAddresses(jitlink::LinkGraph &graph) {
  using ELF = object::ELF64LE;
  auto *headers = reinterpret_cast<ELF::Shdr *>(
      &copy[reinterpret_cast<ELF::Ehdr *>(copy.data())->e_shoff]);
  for (object::ELFSectionRef section : file.sections())
    if (jitlink::Section *loaded =
            graph.findSectionByName(cantFail(section.getName()));
        loaded && (section.getFlags() & llvm::ELF::SHF_ALLOC))
      headers[section.getIndex()].sh_addr =
          jitlink::SectionRange(*loaded).getStart().getValue();
}

Error DebuggerPlugin::notifyEmitted(orc::MaterializationResponsibility &) {
  std::scoped_lock lock(mutex);
  jit_code_entry *&first = __jit_debug_descriptor.first_entry;
  entry = {first, nullptr, copy.data(), copy.size()};
  if (first)
    first->prev_entry = &*entry;
  first = &*entry;
  notifyDebugger(JIT_REGISTER_FN, *entry);
  return Error::success();
}

Error DebuggerPlugin::notifyRemovingResources(orc::JITDylib &,
                                              orc::ResourceKey) {
  if (!entry)
    return Error::success();
  std::scoped_lock lock(mutex);
  (entry->prev_entry ? entry->prev_entry->next_entry
                     : __jit_debug_descriptor.first_entry) = entry->next_entry;
  if (entry->next_entry)
    entry->next_entry->prev_entry = entry->prev_entry;
  notifyDebugger(JIT_UNREGISTER_FN, *entry);
  entry.reset();
  return Error::success();
}

std::shared_ptr<orc::ObjectLinkingLayer::Plugin>
gpurunner::createDebuggerPlugin(const object::ObjectFile &file) {
  return std::make_shared<DebuggerPlugin>(file);
}
