// Runs external tools directly, and kills them if this process dies.

#include "Support/Tools.h"
#include "Support/Capture.h"
#include "Support/Spawn.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <cstring>
#include <sys/wait.h>

using namespace gpurunner;
using namespace llvm;
namespace fs = llvm::sys::fs;

Result<std::unique_ptr<TemporaryDirectory>> TemporaryDirectory::create() {
  SmallString<128> path;
  if (std::error_code error =
          fs::createUniqueDirectory("mlir-gpu-runner", path))
    return Failure(ExitStatus::Failed,
                   concat("cannot create the temporary folder '", path.c_str(),
                          "': ", error.message()));
  auto directory = std::make_unique<TemporaryDirectory>();
  directory->path = path.str();
  return directory;
}

TemporaryDirectory::~TemporaryDirectory() {
  (void)fs::remove_directories(path);
}

/// Workers are stopped with SIGKILL, so cleanup cannot rely on a handler. This
/// shell leads the tool's process group and blocks on a pipe from us. On EOF,
/// it kills the group and removes the directory `$1`.
static constexpr const char *cleanupScript =
    R"(trap '' TERM; read -r _; kill 0; command -p rm -rf -- "$1")";

static Result<pid_t> start(ArrayRef<std::string> arguments,
                           const SpawnOptions &options) {
  ErrorOr<pid_t> process = spawn(arguments.front(), arguments, options);
  if (!process)
    return Failure(ExitStatus::Unavailable,
                   concat("cannot run '", arguments.front(),
                          "': ", process.getError().message()));
  return *process;
}

static int waitFor(pid_t process) {
  int status = W_EXITCODE(EXIT_FAILURE, 0);
  sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  return status;
}

Result<std::unique_ptr<Cleaner>>
Cleaner::start(const TemporaryDirectory *scratch) {
  GPURUNNER_LET(pipe, Pipe::create());
  std::string folder = scratch ? scratch->getPath() : "";
  GPURUNNER_LET(shell, ::start({"/bin/sh", "-c", cleanupScript, "sh", folder},
                               {.files = {pipe.reader.get(), noFile, noFile},
                                .group = newGroup}));
  return std::unique_ptr<Cleaner>(new Cleaner(shell, std::move(pipe.writer)));
}

Cleaner::~Cleaner() {
  kill(process, SIGKILL);
  waitFor(process);
}

Result<ToolOutput> gpurunner::runTool(ArrayRef<std::string> arguments,
                                      const TemporaryDirectory *scratch) {
  GPURUNNER_LET(cleaner, Cleaner::start(scratch));
  Capture log;
  GPURUNNER_LET(tool, start(arguments, {.files = {noFile, log.get(), log.get()},
                                        .group = cleaner->getGroup()}));
  int status = waitFor(tool);
  if (WIFSIGNALED(status))
    return Failure(ExitStatus::Unavailable,
                   concat("'", arguments.front(), "' was ended by a signal: ",
                          strsignal(WTERMSIG(status))));
  return ToolOutput{status == 0, log.read()};
}

std::string gpurunner::quoteForShell(StringRef word) {
  if (!word.empty() && all_of(word, [](char c) {
        return isAlnum(c) || StringRef("_-+=:,./@%").contains(c);
      }))
    return word.str();
  return "'" + join(split(word, '\''), R"('\'')") + "'";
}
