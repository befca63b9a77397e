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
  /// Whether it is all that the process runs. Then a call ends with the
  /// destructors, `exit` is no failure, and a crash of any thread is its own.
  bool ownsProcess = false;
  bool sanitize = false;
  bool syncLaunches = false;
  /// As `--cuda-path`.
  std::string cudaPath;
  /// All but the monitor.
  Run::Options run;
};

struct CallOptions {
  /// A stream of the caller's, such as a CUstream, which must last until the
  /// next wait(). The call's work goes after what is on it, and later work on
  /// it after the call's. The call then waits only where the host has to, so
  /// that a kernel's failure may come to light in a later call.
  std::optional<void *> stream;
  /// Whether the caller goes on to read buffers that kernels have written.
  bool readsBuffers = true;
};

/// What one call leaves in globals and on the device is there for the next.
/// Calls of one program must take turns; those of different programs need not.
class LoadedProgram {
public:
  /// `program` outlives the result. `found` has no driver if it uses no device,
  /// and `device` is that device if it is open already.
  static Result<std::unique_ptr<LoadedProgram>>
  load(const CompiledProgram &program, const FoundDevice &found,
       std::unique_ptr<Device> device, LoadOptions options);

  /// After a failure, the program can only be destroyed, if that.
  Status call(WordsFunction function, uint64_t *words, CallOptions how = {});
  /// Runs `body`, which may call the runtime, as if it were the program's code.
  Status perform(const std::function<void()> &body, CallOptions how = {});
  /// Waits for what calls have left on a caller's stream.
  Status wait() {
    return perform([] {});
  }

  /// What the program has passed to `exit`, if it has called that.
  std::optional<int> getExitStatus() const { return exitStatus; }
  /// Whether `--sanitize` is on, and can check only bounds on this device.
  bool isHalfSanitized() const { return monitor && !monitor->seesKernels; }
  /// A failed call stops the program's threads and frees its device, unless the
  /// program owns the process. If that was impossible, it must be leaked.
  bool canBeDestroyed() const { return run->canBeDestroyed(); }
  Run &getRun() { return *run; }

private:
  Result<std::unique_ptr<SavedDevice>> saveCallersDevice() const;
  Status execute(const std::function<void()> &body, const CallOptions &how);
  void stopAfter(Failure &failure);

  LoadOptions options;
  std::shared_ptr<Driver> driver;
  std::unique_ptr<Monitor> monitor;
  std::optional<Run> run;
  std::optional<int> exitStatus;
};

} // namespace gpurunner

#endif // GPURUNNER_LOADER_LOADEDPROGRAM_H
