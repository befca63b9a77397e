// A program that is compiled, loaded and called in this process.

#ifndef GPURUNNER_JIT_JITPROGRAM_H
#define GPURUNNER_JIT_JITPROGRAM_H

#include "Compiler/Build.h"
#include "Jit/DeviceStart.h"
#include "Jit/LinkedProgram.h"

#include <future>

namespace gpurunner {

struct JitOptions {
  /// Whether any non-stock library is loaded. Those may keep global state.
  bool hasOwnLibraries() const;

  DeviceChoice device;
  CompileOptions compile;
  std::vector<std::string> sharedLibraries;
  bool syncLaunches = false;
  uint64_t scheduleSeed = 0;
  /// As in LoadOptions. It also lets the environment be tuned for the driver.
  bool ownsProcess = false;
  /// Whether the process will go on to other programs.
  bool isOneOfMany = false;
  Output *output = &Output::getStandard();
  DiagnosticSink diagnose = [](const Diagnostic &) {};
  /// If set, it is filled in.
  KernelTraits *kernelTraits = nullptr;
};

/// Call compile(), link() and load() once, and then call() any number of times.
class JitProgram {
public:
  /// The references outlive the program.
  JitProgram(const Source &source, JitOptions options, Cache &cache,
             StageLog &log)
      : source(source), options(std::move(options)), cache(cache), log(log) {}
  ~JitProgram();

  /// The driver starts meanwhile.
  Status compile();
  /// Withdraws CompileOptions::hasGuardedEntry. Call it before link().
  Status recompileForAnyArguments();
  const CompiledProgram &getCompiled() const { return code->program; }

  Status link();
  bool lacksLibrary() const { return code->linked.lacksLibrary(); }

  /// Can wrap the opened device in a decorator.
  using DeviceWrapper = std::function<std::unique_ptr<Device>(
      std::unique_ptr<Device>, const DeviceDescription &)>;
  Status load(const DeviceWrapper &wrap = nullptr);
  /// Null if no device is used, or none was found.
  const ChosenDevice *getDevice();
  /// Null before load().
  LoadedProgram *getLoaded() const { return code->linked.getLoaded(); }

  /// Calls the entry point, as HostCode::entrySymbol says.
  Status call(uint64_t *words, CallOptions how = {}) {
    return getLoaded()->call(entry, words, how);
  }

private:
  /// Leaked if a thread that could not be stopped may still be using it.
  struct Code {
    CompiledProgram program;
    LinkedProgram linked;
  };

  const Source &source;
  JitOptions options;
  Cache &cache;
  StageLog &log;

  std::optional<DeviceStart> start;
  std::unique_ptr<Code> code = std::make_unique<Code>();
  WordsFunction entry = nullptr;
  /// Joined before the program runs.
  std::future<void> teardown;
  /// Whether the program was not in the cache.
  bool isNew = false;
};

} // namespace gpurunner

#endif // GPURUNNER_JIT_JITPROGRAM_H
