// One program's way from its source to its end.

#ifndef GPURUNNER_JIT_EXECUTION_H
#define GPURUNNER_JIT_EXECUTION_H

#include "Bench/Tap.h"
#include "Jit/DeviceStart.h"
#include "Jit/HostSymbols.h"
#include "Jit/Jit.h"
#include "Values/EntryCall.h"
#include "core/Run.h"
#include "sanitizer/Sanitizer.h"

namespace gpurunner {

struct RunOptions {
  /// Whether the run loads code that may leave anything behind in a process.
  bool hasOwnLibraries() const;

  DeviceChoice device;
  CompileOptions compile;
  std::vector<std::string> sharedLibraries;
  bool syncLaunches = false;
  /// For the entry point's arguments.
  std::vector<std::string> inputs;
  /// May refuse the entry point before it runs.
  std::function<Status(const Signature &)> validate;
  /// The first is next to the device.
  std::vector<Tap *> taps;
  /// Where to write the host's object, unless it is empty.
  std::string objectFile;
  /// Set if the process will go on to other runs.
  DeviceKeeper *keeper = nullptr;
};

/// Owns all that a run makes.
class Execution {
public:
  /// The references outlive the execution.
  Execution(const Source &source, RunOptions options, Cache &cache,
            StageLog &log)
      : source(source), options(std::move(options)), cache(cache), log(log) {}

  /// Compiles the program, reads its inputs and links it. Warnings go to
  /// standard error.
  Status prepare();
  /// Whether that failed because one of the shared libraries cannot be loaded.
  bool lacksLibrary() const { return isLibraryMissing; }

  /// It follows prepare(). There are no values unless the entry point has
  /// returned.
  Result<NamedValues> run();
  bool hasReturned() const { return isReturned; }
  const Signature &getSignature() const { return program.host.signature; }
  Site getEntrySite() const { return program.site(getSignature().site); }

  /// What the program passed to `exit`, or 0.
  int getExitStatus() const { return running ? running->getExitStatus() : 0; }
  /// If not, it must be leaked, and the process can run nothing else.
  bool canBeDestroyed() const;
  /// Hands the device to the options' keeper.
  void keepDevice();

private:
  Status build();
  Status bindInputs();
  Status link();
  Result<NamedValues> collectValues();
  Sanitizer *startSanitizer(const Device *opened);
  Result<std::unique_ptr<Gpu>> loadKernels();

  const Source &source;
  RunOptions options;
  Cache &cache;
  StageLog &log;

  CompiledProgram program;
  HostSymbols symbols;
  std::optional<DeviceStart> device;
  std::vector<std::unique_ptr<Device>> tapped;
  std::unique_ptr<LoadedObject> host;
  std::optional<EntryCall> call;
  std::optional<Sanitizer> sanitizer;
  std::optional<Run> running;
  bool isLibraryMissing = false;
  bool isReturned = false;
};

} // namespace gpurunner

#endif // GPURUNNER_JIT_EXECUTION_H
