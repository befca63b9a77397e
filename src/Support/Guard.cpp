// Routes LLVM's fatal errors and allocation failures into the crash guard.

#include "Support/Guard.h"
#include "Support/Reject.h"
#include "core/CrashGuard.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"

#include <atomic>
#include <mutex>
#include <new>

using namespace gpurunner;

static thread_local std::string fatalError;
static thread_local bool isGuarded = false, isOutOfMemory = false;

static std::atomic<bool> hasCrashed = false;

bool gpurunner::hasCompilerCrashed() { return hasCrashed; }

static void handleFatalError(void *, const char *reason, bool) {
  fatalError = reason;
  abandonGuardedCall();
  std::fprintf(stderr, "mlir-gpu-runner: internal error: %s\n", reason);
}

static void abandonForMemory() {
  isOutOfMemory = isGuarded;
  if (isGuarded)
    abandonGuardedCall();
}

static void handleFailedMalloc(void *, const char *, bool) {
  abandonForMemory();
  std::fputs("mlir-gpu-runner: error: there is not enough memory\n", stderr);
  std::_Exit(int(ExitStatus::Failed));
}

/// Outside the compiler, `new` tries again and then throws, as usual.
static void handleFailedNew() {
  abandonForMemory();
  std::set_new_handler(nullptr);
}

static void installHandlers() {
  llvm::install_fatal_error_handler(handleFatalError);
  llvm::install_bad_alloc_error_handler(handleFailedMalloc);
}

Status
gpurunner::runGuarded(llvm::function_ref<Status()> body,
                      llvm::function_ref<Failure(llvm::StringRef)> explain) {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
  std::set_new_handler(handleFailedNew);

  llvm::SaveAndRestore guarding(isGuarded, true);
  Status status;
  std::optional<Crash> crash = callGuarded([&] { status = body(); });
  if (!crash)
    return status;
  hasCrashed = true;
  if (std::exchange(isOutOfMemory, false))
    return reject("there is not enough memory to compile the program");
  if (crash->isStackOverflow)
    return reject("the program is nested too deeply to compile");
  if (!crash->signal && explain)
    return explain(fatalError);
  return reject("internal error: the compiler stopped with " +
                (crash->signal ? crash->describe() : fatalError))
      .note("this is a bug; please report it with the input and the output of "
            "mlir-gpu-runner --version");
}
