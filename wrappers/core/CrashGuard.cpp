// Handles fatal signals on an alternate stack, and recovers with siglongjmp.

#include "core/CrashGuard.h"
#include "contracts/Status.h"
#include "core/Pages.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

using namespace gpurunner;

namespace {
/// A Backtrace that takes no allocation.
struct Frames {
  void unwind();
  Backtrace take() const { return {addresses, addresses + count}; }

  const char *addresses[256];
  size_t count = 0;
  /// Bounds the time that a stack overflow takes to report.
  size_t numLeftToVisit = 1 << 20;
};

/// Plain data, since a signal handler fills it in.
struct Guard {
  std::span<const char> code;
  sigjmp_buf exit;
  int signal = 0;
  char *address = nullptr;
  char *stackPointer = nullptr;
  bool isWrite = false;
  bool hasAddress = false;
  Frames frames;
};

/// Installs an alternate signal stack for its lifetime, so that the handler can
/// run after a stack overflow.
class SignalStack {
public:
  SignalStack() {
    constexpr size_t bytes = size_t(128) << 10;
    static thread_local std::unique_ptr<char[]> memory(new char[bytes]);
    stack_t stack{memory.get(), 0, bytes};
    isSet = sigaltstack(&stack, &earlier) == 0;
  }
  SignalStack(const SignalStack &) = delete;
  ~SignalStack() {
    if (isSet)
      sigaltstack(&earlier, nullptr);
  }

private:
  stack_t earlier{};
  bool isSet;
};
} // namespace

static thread_local Guard *innermost = nullptr;
static thread_local bool keepsSignalStack = false;

/// The thread of the AbortCatcher, or 0.
static std::atomic<pid_t> abortCatcher = 0;
/// The signal that another thread has passed on to it, or 0.
static std::atomic<int> passedSignal = 0;

AbortCatcher::AbortCatcher() { abortCatcher = gettid(); }
AbortCatcher::~AbortCatcher() { abortCatcher = 0; }

void Frames::unwind() {
  auto add = [](_Unwind_Context *frame, void *state) {
    auto &[addresses, count, numLeftToVisit] = *static_cast<Frames *>(state);
    if (count == std::size(addresses) || !numLeftToVisit--)
      return _URC_END_OF_STACK;
    int isExact = 0;
    uintptr_t next = _Unwind_GetIPInfo(frame, &isExact);
    const auto *address = std::bit_cast<const char *>(next - (isExact ? 0 : 1));
    if (std::count(addresses, addresses + count, address) < 2)
      addresses[count++] = address;
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(add, this);
}

Backtrace gpurunner::captureBacktrace() {
  Frames frames;
  frames.unwind();
  return frames.take();
}

/// The handlers that the embedding program had installed.
static struct sigaction earlierActions[NSIG];

static void passOn(int signal, siginfo_t *info, void *context) {
  const struct sigaction &earlier = earlierActions[signal];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  } else if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

static void handleSignal(int signal, siginfo_t *info, void *context) {
  Guard *guard = innermost;
  if (!guard) {
    if (signal == SIGABRT || signal == SIGSEGV) {
      // Several threads may fault in one kernel. Forward only the first signal.
      int none = 0;
      if (pid_t catcher = abortCatcher;
          catcher && passedSignal.compare_exchange_strong(none, signal))
        tgkill(getpid(), catcher, SIGABRT);
      while (passedSignal && gettid() != getpid())
        pause();
    }
    return passOn(signal, info, context);
  }
  // A nested signal means that unwinding faulted. Keep the partial trace.
  if (!guard->signal) {
    greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
    guard->signal = signal;
    guard->address = static_cast<char *>(info->si_addr);
    guard->stackPointer = std::bit_cast<char *>(registers[REG_RSP]);
    guard->hasAddress = info->si_code != SI_KERNEL;
    guard->isWrite = registers[REG_ERR] & 2;
    // After a call to a bad address, only the stack knows the caller. So
    // unwind as if the call were still to be made.
    if (signal == SIGSEGV &&
        guard->address == std::bit_cast<char *>(registers[REG_RIP])) {
      registers[REG_RIP] = *reinterpret_cast<greg_t *>(guard->stackPointer) - 1;
      registers[REG_RSP] += sizeof(void *);
    }
    guard->frames.unwind();
  }
  siglongjmp(guard->exit, 1);
}

static void installHandlers() {
  struct sigaction action{};
  action.sa_sigaction = handleSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    if (struct sigaction earlier{}; sigaction(signal, &action, &earlier) == 0 &&
                                    earlier.sa_sigaction != handleSignal)
      earlierActions[signal] = earlier;
}

/// As Go preempts goroutines: with SIGURG, which programs rarely use and must
/// expect to be spurious, and only where the thread is known to be safe.
void gpurunner::interruptGuardedCall(pthread_t thread) {
  auto handle = [](int signal, siginfo_t *info, void *context) {
    auto *position = std::bit_cast<const char *>(
        static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP]);
    if (Guard *guard = innermost;
        guard && size_t(position - guard->code.data()) < guard->code.size())
      abandonGuardedCall();
    if (auto earlier = earlierActions[signal].sa_handler;
        earlier != SIG_DFL && earlier != SIG_IGN)
      passOn(signal, info, context);
  };
  static std::once_flag installed;
  std::call_once(installed, [&] {
    struct sigaction action{};
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    sigaction(SIGURG, &action, &earlierActions[SIGURG]);
  });
  pthread_kill(thread, SIGURG);
}

void gpurunner::restoreCrashHandlers() {
  static std::mutex mutex;
  auto isReset = [] {
    struct sigaction current{};
    return sigaction(SIGSEGV, nullptr, &current) == 0 &&
           current.sa_handler == SIG_DFL;
  };
  if (!isReset())
    return;
  std::scoped_lock lock(mutex);
  if (isReset())
    installHandlers();
}

void gpurunner::keepSignalStack() {
  static thread_local SignalStack kept;
  keepsSignalStack = true;
}

std::optional<Crash> gpurunner::callGuarded(const std::function<void()> &body,
                                            std::span<const char> code) {
  [[maybe_unused]] static const bool isInstalled = (installHandlers(), true);
  std::optional<SignalStack> signalStack;
  if (!innermost && !keepsSignalStack)
    signalStack.emplace();

  Guard guard;
  guard.code = code;
  Guard *outer = std::exchange(innermost, &guard);
  if (sigsetjmp(guard.exit, /*savemask=*/0) == 0) {
    body();
    innermost = outer;
    return std::nullopt;
  }
  const Guard &caught = *std::exchange(innermost, outer);
  Crash crash{caught.signal, caught.address, caught.hasAddress, caught.isWrite};
  // Probes keep the fault near the stack pointer, whichever stack that is on.
  constexpr ptrdiff_t maxUnprobedFrame = 1 << 18;
  crash.isStackOverflow =
      caught.signal == SIGSEGV &&
      caught.address >= caught.stackPointer - getPageSize() &&
      caught.address - caught.stackPointer < maxUnprobedFrame &&
      caught.address < reinterpret_cast<const char *>(&caught);
  if (passedSignal)
    crash = {.signal = passedSignal, .isFromOtherThread = true};
  crash.trace = caught.frames.take();
  return crash;
}

void gpurunner::abandonGuardedCall() {
  if (!innermost)
    return;
  innermost->frames.unwind();
  siglongjmp(innermost->exit, 1);
}

std::string Crash::describe() const {
  if (isStackOverflow)
    return "a stack overflow";
  switch (signal) {
  case SIGSEGV:
  case SIGBUS:
    if (!hasAddress)
      return "a misaligned or wild access (segmentation fault)";
    return concat(isWrite ? "a write to" : "a read of",
                  " the invalid address 0x", std::hex,
                  reinterpret_cast<uintptr_t>(address),
                  " (segmentation fault)");
  case SIGFPE:
    return "an integer division by zero, or one that overflows";
  case SIGABRT:
    return "a call to abort";
  default:
    return "a trap, or code whose behaviour is undefined";
  }
}
