// The entry points of the subcommands.

#ifndef GPURUNNER_RUNNERS_COMMANDS_H
#define GPURUNNER_RUNNERS_COMMANDS_H

#include "Jit/DeviceStart.h"

#include "llvm/ADT/ArrayRef.h"

#include <CLI/CLI.hpp>

namespace gpurunner {

/// One command line, in a process of its own or in a worker.
struct Invocation {
  std::vector<std::string> arguments;
  bool isInWorker = false;
  /// Non-null if the process will run further command lines.
  WarmDevices *warmDevices = nullptr;
  /// Output: becomes Outcome::isUnsupported.
  bool isUnsupported = false;
};

/// Exits instead of returning if the process cannot be reused afterwards.
ExitStatus runCommandLine(Invocation &invocation);

/// Returns false if it handled `--help` or `--version`.
Result<bool> parseOptions(CLI::App &command,
                          llvm::ArrayRef<std::string> arguments);

/// What a subcommand does, once its options are parsed.
using Action = std::function<ExitStatus(Invocation &)>;

Action addRunCommand(CLI::App &command);
Action addTestCommand(CLI::App &command);
Action addBenchCommand(CLI::App &command);
Action addAnalyzeCommand(CLI::App &command);
Action addBisectCommand(CLI::App &command);
Action addCompileCommand(CLI::App &command);
Action addDevicesCommand(CLI::App &command);
Action addTargetsCommand(CLI::App &command);
Action addCacheCommand(CLI::App &command);
Action addResidentCommand(CLI::App &command);
Action addEmbedCommand(CLI::App &command);
Action addProbeCommand(CLI::App &command);
Action addReferenceCommand(CLI::App &command);
Action addWorkerCommand(CLI::App &command);
Action addSupervisorCommand(CLI::App &command);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_COMMANDS_H
