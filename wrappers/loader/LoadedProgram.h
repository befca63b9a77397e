// A compiled program on a device, to be called any number of times. The JIT and
// packaged programs both run through this.

#ifndef GPURUNNER_LOADER_LOADEDPROGRAM_H
#define GPURUNNER_LOADER_LOADEDPROGRAM_H

#include "contracts/RuntimeCalls.h"
#include "core/Run.h"
#include "loader/Drivers.h"

namespace gpurunner {

struct LoadOptions {
  /// What the user called the program's file.
  std::string inputName;
  /// Its global constructors and destructors.
  void (*start)() = nullptr;
  void (*finish)() = nullptr;
  /// Whether the program is the whole process. If so, a call ends by running
  /// the destructors, `exit` is not a failure, and a crash on any thread is
  /// reported.
  bool ownsProcess = false;
  bool sanitize = false;
  /// See sanitizer::Schedule.
  uint64_t scheduleSeed = 0;
  bool syncLaunches = false;
  /// As `--cuda-path`.
  std::string cudaPath;
  /// `run.monitor` is ignored.
  Run::Options run;
};

struct CallOptions {
  /// If not null, the call blocks only where it must, and leaves the rest of
  /// its work to that stream.
  const CallersStream *stream = nullptr;
  /// Whether the caller goes on to read buffers that kernels have written. The
  /// call then waits for those, even on a stream.
  bool readsBuffers = true;
};

/// Globals and device state persist across calls. Calls of one program must not
/// overlap; those of different programs may.
class LoadedProgram {
public:
  /// `program` outlives the result. `found` has no driver if it uses no device,
  /// and `device` is that device if it is open already.
  static Result<std::unique_ptr<LoadedProgram>>
  load(const CompiledProgram &program, const FoundDevice &found,
       std::unique_ptr<Device> device, LoadOptions options);

  ~LoadedProgram();

  /// After a failure, no further call succeeds. See canBeDestroyed().
  Status call(WordsFunction function, uint64_t *words, CallOptions how = {});
  /// Within perform(): runs the global constructors, unless they have run.
  /// Returns whether the run is still sound.
  bool start();
  /// Runs `body`, which may call the runtime, as if it were the program's code.
  Status perform(const std::function<void()> &body, CallOptions how = {});

  /// What the program has passed to `exit`, if it has called that.
  std::optional<int> getExitStatus() const { return exitStatus; }
  /// Whether `--sanitize` is on, and can check only bounds on this device.
  bool isHalfSanitized() const { return monitor && !monitor->seesKernels; }
  /// A failed call stops the program's threads and kernels, unless the
  /// program owns the process. If that was impossible, it must be leaked.
  bool canBeDestroyed() const { return run->canBeDestroyed(); }
  Run &getRun() { return *run; }

private:
  Result<std::unique_ptr<SavedDevice>> saveCallersDevice() const;
  Status execute(const std::function<void()> &body, const CallOptions &how);
  void end(bool hasReturned, const CallOptions &how);
  void stopAfter(Failure &failure);

  LoadOptions options;
  std::shared_ptr<Driver> driver;
  std::unique_ptr<Monitor> monitor;
  std::optional<Run> run;
  std::optional<int> exitStatus;
};

} // namespace gpurunner

#endif // GPURUNNER_LOADER_LOADEDPROGRAM_H
