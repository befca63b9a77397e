// One call of a program, with the values of a command line.

#ifndef GPURUNNER_TOOLS_RUN_EXECUTION_H
#define GPURUNNER_TOOLS_RUN_EXECUTION_H

#include "Jit/JitProgram.h"
#include "Tools/Run/Interceptor.h"
#include "Tools/Values/EntryCall.h"

namespace gpurunner {

struct RunOptions : JitOptions {
  /// For the entry point's arguments.
  std::vector<std::string> inputs;
  /// Can reject the entry point's signature before it runs.
  std::function<Status(const Signature &)> validate;
  /// Innermost first.
  std::vector<Interceptor *> interceptors;
  /// Where to write the host's object, unless it is empty.
  std::string objectFile;
  /// Whether to drop the warnings, which another run will give.
  bool isQuiet = false;
  /// Set if the process will go on to other runs.
  WarmDevices *warmDevices = nullptr;
};

/// The program owns the process, and its warnings go to standard error.
class Execution {
public:
  /// The references outlive the execution.
  Execution(const Source &source, RunOptions options, Cache &cache,
            StageLog &log);

  /// Compiles the program, reads its inputs and links it.
  Status prepare();
  bool lacksLibrary() const { return program.lacksLibrary(); }

  /// Call after prepare(). Returns no values if the program called `exit`.
  Result<NamedValues> run();
  bool hasReturned() const { return isReturned; }
  const Signature &getSignature() const {
    return program.getCompiled().host.signature;
  }
  Site getEntrySite() const {
    return program.getCompiled().site(getSignature().site);
  }

  /// What the program passed to `exit`, or 0.
  int getExitStatus() const;
  /// False after a compiler crash, or if the loaded program cannot be
  /// destroyed.
  bool isProcessReusable() const;
  /// Keeps the device's context alive in `warmDevices`, if that is set.
  void retainDevice();

private:
  Status bindInputs();

  const RunOptions options;
  StageLog &log;
  std::optional<EntryCall> call;
  JitProgram program;
  bool isReturned = false;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_RUN_EXECUTION_H
