// Turns the messages that kernels post into output and assertion failures.

#ifndef GPURUNNER_CORE_CONSOLE_H
#define GPURUNNER_CORE_CONSOLE_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"
#include "core/Output.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <span>

namespace gpurunner {

class Monitor;

/// Thread-safe.
class Console {
public:
  /// `inputName` is what the user called the program's file.
  explicit Console(std::string inputName,
                   Output &output = Output::getStandard(),
                   Monitor *monitor = nullptr)
      : inputName(std::move(inputName)), output(output), monitor(monitor) {}

  /// An assertion's arguments are the block and thread ids. A sanitizer finding
  /// adds an address in its buffer, then the arguments of its format. Both end
  /// with the sites of their callers. A device may not know the `launch`.
  void post(const DeviceImage &image, uint32_t message,
            std::span<const uint64_t> arguments, const Site &launch = {});

  /// While muted, kernel output is dropped.
  void setMuted(bool value) { isMuted = value; }
  /// Redirects kernel output away from the Output.
  using Printer = std::function<void(const DeviceImage &, std::string_view)>;
  void setPrinter(Printer value) {
    std::scoped_lock lock(mutex);
    printer = std::move(value);
  }

  /// Lists the threads whose assertions failed as CUDA does, and returns them
  /// as one failure.
  Status takeAssertionFailure();

private:
  struct FailedThread {
    const DeviceImage *image;
    const DeviceMessage *assertion;
    Dim3 block, thread;
    std::vector<uint64_t> details;
    Site launch;
  };

  void printAsCudaDoes(const FailedThread &failed) const;
  static Failure withCallers(Failure failure, const FailedThread &failed);
  Failure describeFinding(const FailedThread &failed) const;

  std::string inputName;
  Output &output;
  Monitor *monitor;
  std::atomic<bool> isMuted = false;
  std::mutex mutex;
  Printer printer;
  std::string line;
  std::vector<FailedThread> failedThreads;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_CONSOLE_H
