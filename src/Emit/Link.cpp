// Links executables and shared libraries through the system's C++ compiler
// driver, which knows where the standard libraries and startup files are.

#include "Emit/Link.h"
#include "Compiler/Backends.h"
#include "Support/Files.h"
#include "Support/Tools.h"
#include "loader/Toolkits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpurunner;

/// The runtime is in ../lib relative to the executable, both in the build tree
/// and when installed.
static std::string getRuntimePath() {
  std::string runner = sys::fs::getMainExecutable(nullptr, nullptr);
  return (sys::path::parent_path(sys::path::parent_path(runner)) +
          "/lib/libgpurunner.a")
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
                 concat("linking needs a C++ compiler, and there is no '",
                        commands.front(),
                        "'; name one in $CXX, or use --emit obj"));
}

Result<std::string> gpurunner::linkProgram(std::string object, bool isShared,
                                           ArrayRef<std::string> libraries) {
  GPURUNNER_LET(command, findCompiler());
  std::string runtime = getRuntimePath();
  if (!sys::fs::exists(runtime))
    return Failure(ExitStatus::Unavailable,
                   concat("the runtime library '", runtime, "' is missing"));
  GPURUNNER_LET(directory, TemporaryDirectory::create());
  std::string input = directory->getPath("program.o"),
              output = directory->getPath("program");
  // The object may hold large weights, so it is not kept beside the result.
  GPURUNNER_TRY(writeFile(input, std::string(std::move(object))));

  append_values(command, input, runtime, "-o", output, "-pthread", "-ldl",
                "-Wl,--gc-sections,--exclude-libs,ALL");
  if (isShared)
    // The runtime's threads and signal handlers must survive a dlclose.
    append_values(command, "-shared", "-Wl,-z,nodelete");
  for (const std::string &library : libraries) {
    SmallString<128> path(library);
    (void)sys::fs::make_absolute(path);
    append_values(command, path.str().str(), "-Xlinker", "-rpath", "-Xlinker",
                  sys::path::parent_path(path).str());
  }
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
                    quoteForShell(getRuntimePath()));
  return command + flags;
}
