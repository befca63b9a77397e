// The worker's request loop. It resets the process state, so that each request
// behaves as in a fresh process.

#include "Tools/Worker/Worker.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <cfenv>
#include <clocale>
#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/stat.h>

using namespace gpurunner;

static Channel *supervisor = nullptr;

static void adoptFiles(std::span<const Descriptor> files) {
  std::fflush(nullptr);
  for (FILE *stream : {stdin, stdout, stderr}) {
    __fpurge(stream);
    std::clearerr(stream);
  }
  for (int number = 0; const Descriptor &file : files)
    dup2(file.get(), number++);
  static std::array<char, BUFSIZ> buffer;
  std::setvbuf(stdout, buffer.data(), isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF,
               buffer.size());
  std::cout.clear();
  std::cerr.clear();
  llvm::errs().clear_error();
}

/// Double-buffered, since a driver thread may still be reading the previous
/// one.
static void adoptEnvironment(const std::vector<std::string> &variables) {
  struct Environment {
    std::vector<std::string> strings;
    std::vector<char *> pointers;
  };
  static std::array<Environment, 2> both;
  static size_t turn = 0;
  Environment &next = both[++turn % 2] = {variables};
  for (std::string &variable : next.strings)
    next.pointers.push_back(variable.data());
  next.pointers.push_back(nullptr);
  environ = next.pointers.data();
}

/// The state of the C library that a program is at all likely to change.
static void resetLibraryState() {
  std::srand(1); // NOLINT(bugprone-random-generator-seed): as in a new process
  std::array<unsigned short, 3> seed{};
  seed48(seed.data());
  std::fesetenv(FE_DFL_ENV);
  std::setlocale(LC_ALL, "C");
  errno = 0;
}

void gpurunner::announceExit(Outcome outcome) {
  std::fflush(nullptr);
  // Whoever reads the output waits for the last writer to close it.
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  outcome.isLast = true;
  supervisor->send(encode(outcome));
}

void gpurunner::serveRequests(llvm::function_ref<Outcome(const Request &)> run,
                              llvm::function_ref<void()> prepare) {
  // If the supervisor has gone already, the channel says so.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Channel channel{Descriptor(fcntl(firstPassedFile, F_DUPFD_CLOEXEC, 100))};
  close(firstPassedFile);
  supervisor = &channel;
  llvm::WithColor::setAutoDetectFunction([](const llvm::raw_ostream &stream) {
    return &stream == &llvm::errs() &&
           llvm::sys::Process::StandardErrHasColors();
  });
  std::array<Descriptor, 3> nothing;
  for (Descriptor &file : nothing)
    file = Descriptor(open("/dev/null", O_RDWR | O_CLOEXEC));

  while (std::optional<Channel::Message> message = channel.receive()) {
    std::optional<Request> request = decodeRequest(message->bytes);
    if (!request || message->files.size() != nothing.size() ||
        channel.isReady(0))
      break;
    adoptFiles(std::exchange(message->files, {}));
    adoptEnvironment(request->environment);
    umask(request->fileMask);
    resetLibraryState();

    Outcome outcome{int(ExitStatus::Failed)};
    if (chdir(request->directory.c_str()) == 0)
      outcome = run(*request);
    else
      std::perror("mlir-gpu-runner: error: cannot enter the working folder");
    // An exit status cannot convey `isUnsupported`.
    if (request->isLast && outcome.isUnsupported)
      announceExit(outcome);
    // Run the exit handlers of the user's libraries.
    if (request->isLast)
      std::exit(outcome.status);

    // Whoever reads the output waits for the last writer to close it.
    adoptFiles(nothing);
    if (chdir("/") != 0)
      _exit(outcome.status);
    if (!channel.send(encode(outcome)))
      break;
    prepare();
  }
  _exit(0);
}
