// Crash recovery for user code and the compiler, like
// llvm::CrashRecoveryContext.

#ifndef GPURUNNER_CORE_CRASHGUARD_H
#define GPURUNNER_CORE_CRASHGUARD_H

#include <functional>
#include <optional>
#include <pthread.h>
#include <span>
#include <string>
#include <vector>

namespace gpurunner {

/// An address within an instruction and within each call that led to it, as far
/// as the stack can be read. Of a recursion, it has two rounds.
using Backtrace = std::vector<const char *>;

/// That of the caller.
Backtrace captureBacktrace();

struct Crash {
  /// 0 after abandonGuardedCall().
  int signal = 0;
  char *address = nullptr;
  /// The processor does not always say which address it was.
  bool hasAddress = false;
  bool isWrite = false;
  bool isStackOverflow = false;
  /// See AbortCatcher.
  bool isFromOtherThread = false;
  /// Of the failing instruction, or of the call of abandonGuardedCall().
  Backtrace trace;

  /// Such as "a write to the invalid address 0x10".
  std::string describe() const;
};

/// Calls `body`, and returns how it crashed if it did. A crash skips
/// destructors, so any state that `body` was changing must not be used again.
/// `body` holds no lock while it executes `code`, and so may be left there.
std::optional<Crash> callGuarded(const std::function<void()> &body,
                                 std::span<const char> code = {});

/// Has `thread` abandon its innermost guarded call if it is executing that
/// call's `code` right now. Otherwise it goes on, so the caller has to repeat.
void interruptGuardedCall(pthread_t thread);

/// Installs the handlers again if another library has reset them, as Python's
/// faulthandler does when it is disabled.
void restoreCrashHandlers();

/// Leaves the signal stack of guarded calls installed until this thread ends,
/// which saves each of them two system calls.
void keepSignalStack();

/// Leaves the innermost guarded call of this thread, if there is one.
void abandonGuardedCall();

/// While this exists, an `abort` or a segmentation fault on an unguarded thread
/// is reported as a crash of the creating thread's guarded call. The faulting
/// thread then blocks forever.
class AbortCatcher {
public:
  AbortCatcher();
  AbortCatcher(const AbortCatcher &) = delete;
  ~AbortCatcher();
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_CRASHGUARD_H
