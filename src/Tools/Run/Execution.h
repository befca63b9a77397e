// One call of a program, with the values of a command line.

#ifndef GPURUNNER_TOOLS_RUN_EXECUTION_H
#define GPURUNNER_TOOLS_RUN_EXECUTION_H

#include "Jit/JitProgram.h"
#include "Tools/Run/Tap.h"
#include "Tools/Values/EntryCall.h"

namespace gpurunner {

struct RunOptions : JitOptions {
  /// For the entry point's arguments.
  std::vector<std::string> inputs;
  /// May refuse the entry point before it runs.
  std::function<Status(const Signature &)> validate;
  /// The first is next to the device.
  std::vector<Tap *> taps;
  /// Where to write the host's object, unless it is empty.
  std::string objectFile;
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

  /// It follows prepare(). There are no values unless the entry point has
  /// returned.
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
  /// If not, the process can run nothing else.
  bool leavesProcessSound() const;
  /// Hands the device to the options' `warmDevices`.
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
