// Forks a child that answers in a memfd, and that its own timer ends.

#include "Tools/Bisect/Isolation.h"
#include "Support/Capture.h"
#include "Tools/Run/Answer.h"
#include "Tools/Worker/Worker.h"

#include <cmath>
#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

using namespace gpurunner;

static void dieAfter(double seconds) {
  constexpr double forever = 1e8;
  constexpr int64_t million = 1'000'000;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  auto microseconds = int64_t(std::ceil(std::min(seconds, forever) * million));
  itimerval timer{{}, {microseconds / million, microseconds % million}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

Result<Observation>
bisect::isolate(llvm::function_ref<Result<Observation>()> body,
                double seconds) {
  Descriptor answer(memfd_create("answer", MFD_CLOEXEC));
  Capture messages;
  std::fflush(nullptr);
  pid_t parent = getpid(), child = answer ? fork() : -1;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(messages.get(), STDOUT_FILENO);
    dup2(messages.get(), STDERR_FILENO);
    dieAfter(seconds);
    _exit(getppid() != parent || writeAnswer(answer.get(), body()).failed());
  }

  int status = 0;
  if (child < 0 ||
      llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return Failure(ExitStatus::Unavailable,
                   "cannot run a process: " + llvm::sys::StrError());
  Outcome outcome = Outcome::fromWaitStatus(status);
  if (outcome.signal == SIGALRM)
    return Failure(ExitStatus::Failed,
                   concat("timed out: still running after ", seconds, " s"))
        .note("if it is only slow, give a longer --timeout");
  std::string output = messages.read();
  llvm::StringRef lastWords = llvm::StringRef(output).rtrim();
  lastWords = lastWords.substr(lastWords.rfind('\n') + 1).take_front(500);
  return readAnswer(
      answer.get(),
      concat("the process ended with ", describe(outcome),
             lastWords.empty() ? "" : ", after: ", lastWords.str()));
}
