// Links shared libraries with the built-in lld. An executable goes through the
// system's C++ compiler driver, which knows where the startup files are.

#include "Emit/Link.h"
#include "Codegen/Lld.h"
#include "Compiler/Backends.h"
#include "Support/Files.h"
#include "loader/Toolkits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace gpurunner;

/// The runtime is in ../lib relative to the executable, both in the build tree
/// and when installed.
static std::string getRuntimePath(StringRef name) {
  std::string runner = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(runner)) + "/lib/" +
          name)
      .str();
}

/// The compiler's path and leading arguments: `$CXX` may be "ccache g++ -m64".
static Result<std::vector<std::string>> findCompiler() {
  std::vector<std::string> commands = readVariables({"CXX"});
  if (commands.empty())
    commands = {"c++", "g++", "clang++",
                concat("clang++-", LLVM_VERSION_MAJOR)};
  for (const std::string &command : commands) {
    SmallVector<StringRef> words;
    SplitString(command, words, sys::fs::exists(command) ? "" : " ");
    ErrorOr<std::string> path =
        sys::findProgramByName(words.empty() ? command : words.front());
    if (!path || !sys::fs::can_execute(*path))
      continue;
    words.front() = *path;
    return std::vector<std::string>(words.begin(), words.end());
  }
  return Failure(ExitStatus::Unavailable,
                 concat("an executable needs a C++ compiler, and there is no '",
                        commands.front(),
                        "'; name one in $CXX, or use --emit obj or shared"));
}

static Result<std::string> findRuntime(StringRef name) {
  std::string path = getRuntimePath(name);
  if (!sys::fs::exists(path))
    return Failure(ExitStatus::Unavailable,
                   concat("the runtime library '", path, "' is missing"));
  return path;
}

/// The linker's arguments for the user's libraries, which are then found from
/// any folder.
static std::vector<std::string> listLibraries(ArrayRef<std::string> libraries) {
  std::vector<std::string> arguments;
  for (const std::string &library : libraries) {
    SmallString<128> path(library);
    (void)sys::fs::make_absolute(path);
    append_values(arguments, path.str().str(), "-rpath",
                  sys::path::parent_path(path).str());
  }
  return arguments;
}

/// The files that this process has loaded stand in for the `libc.so` and its
/// like that only development packages have.
static std::vector<std::string> listSystemLibraries() {
  std::vector<std::string> paths;
  for (const char *name :
       {"libm.so.6", "libgcc_s.so.1", "libc.so.6", "ld-linux-x86-64.so.2"}) {
    link_map *loaded = nullptr;
    if (void *handle = dlopen(name, RTLD_LAZY);
        handle &&
        dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&loaded)) == 0)
      paths.emplace_back(loaded->l_name);
  }
  return paths;
}

Result<std::string> gpurunner::linkLibrary(std::string object,
                                           ArrayRef<std::string> libraries) {
  GPURUNNER_LET(runtime, findRuntime("libgpurunner-standalone.a"));
  GPURUNNER_LET(directory, TemporaryDirectory::create());
  Result<std::unique_ptr<Cleaner>> cleaner = Cleaner::start(directory.get());
  GPURUNNER_TRY(cleaner);
  std::vector<std::string> arguments = listLibraries(libraries);
  // The runtime's threads and signal handlers must survive a dlclose.
  append_values(arguments, runtime, "-z", "nodelete", "--eh-frame-hdr",
                "--build-id", "--gc-sections", "--exclude-libs=ALL",
                "--as-needed");
  append_range(arguments, listSystemLibraries());
  return linkSharedObject(std::move(object), arguments, *directory);
}

Result<std::string> gpurunner::linkExecutable(std::string object,
                                              ArrayRef<std::string> libraries) {
  GPURUNNER_LET(command, findCompiler());
  GPURUNNER_LET(runtime, findRuntime("libgpurunner.a"));
  GPURUNNER_LET(directory, TemporaryDirectory::create());
  std::string input = directory->getPath("program.o"),
              output = directory->getPath("program");
  // The object may hold large weights, so it is not kept beside the result.
  GPURUNNER_TRY(writeFile(input, std::string(std::move(object))));

  append_values(command, input, runtime, "-o", output, "-pthread", "-ldl",
                "-Wl,--gc-sections,--exclude-libs,ALL");
  for (const std::string &argument : listLibraries(libraries))
    append_values(command, "-Xlinker", argument);
  GPURUNNER_LET(linked, runTool(command, directory.get()));
  if (!linked.succeeded)
    return Failure(ExitStatus::Rejected,
                   "linking failed: " + StringRef(linked.log).trim().str());
  return readFile(output);
}

/// Has clang take `path` as a file of LLVM IR, whatever its name is.
static std::string quoteAsIRInput(const std::string &path) {
  bool looksLikeOption = path.starts_with('-') || path.starts_with('@');
  std::string word = quoteForShell(looksLikeOption ? "./" + path : path);
  return path.ends_with(".ll") ? word : concat("-x ir ", word, " -x none");
}

std::string gpurunner::formatOffloadCommand(const std::string &path,
                                            ArrayRef<Variant> variants) {
  std::string command = "clang++ -O3 -fgpu-rdc --offload-new-driver";
  const char *flags = "";
  for (const Variant &variant : variants) {
    if (const std::optional<OffloadInfo> &offload =
            getBackend(variant.kind).offload) {
      command += " --offload-arch=" + quoteForShell(variant.arch);
      flags = offload->linkFlags;
    }
  }
  command += concat(" ", quoteAsIRInput(path == "-" ? "program.ll" : path), " ",
                    quoteForShell(getRuntimePath("libgpurunner.a")));
  return command + flags;
}
