// Keeps Python responsive during a call that may take long.

#ifndef GPURUNNER_PYTHON_WAITING_H
#define GPURUNNER_PYTHON_WAITING_H

#include "Objects.h"
#include "Tools/Embed/Library.h"

namespace gpurunner::python {

/// Keeps what a program prints until a thread with the GIL passes it on.
class PythonOutput : public Output {
public:
  void print(std::string_view text) override { add(false, text); }
  void printError(std::string_view text) override { add(true, text); }
  /// Writes to `sys.stdout` and `sys.stderr`.
  bool flush() { return !hasText || write(); }

private:
  void add(bool isError, std::string_view text);
  bool write();

  std::atomic<bool> hasText = false;
  std::mutex mutex;
  std::vector<std::pair<bool, std::string>> pieces;
};

/// Runs `body` on another thread, while this one shows its output and handles
/// signals. If a handler raises, this interrupts the call and returns nothing.
/// A `timeout` of 0 seconds is none.
std::optional<Status>
callPatiently(llvm::function_ref<Status(Interruption &)> body,
              PythonOutput &output, double timeout);

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_WAITING_H
