// Starts, feeds and ends worker processes.

#include "Tools/Worker/Worker.h"
#include "Support/Spawn.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <cstring>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>

using namespace gpurunner;
using namespace std::chrono_literals;

/// After a fault, a driver may block process exit indefinitely.
static constexpr auto maxExitTime = 20s;

Result<pid_t>
gpurunner::spawnSelf(const char *subcommand, std::span<const int> files,
                     const std::vector<std::string> &environment) {
  SpawnOptions options{std::vector(firstPassedFile, noFile), &environment};
  llvm::append_range(options.files, files);
  // This is the same build, even if the file has been replaced since.
  llvm::ErrorOr<pid_t> process =
      spawn("/proc/self/exe",
            std::array<std::string, 2>{"mlir-gpu-runner", subcommand}, options);
  if (!process)
    return Failure(ExitStatus::Failed,
                   "cannot start a process: " + process.getError().message());
  return *process;
}

Status Worker::start(const Request &request) {
  stop();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return explainErrno("cannot start a worker");
  Descriptor ours(ends[0]), theirs(ends[1]);
  GPURUNNER_LET(started,
                spawnSelf(subcommand, {&ends[1], 1}, request.environment));
  process = started;
  channel = Channel(std::move(ours));
  return {};
}

Status Worker::submit(const Request &request, const StandardFiles &files) {
  std::string bytes = encode(request);
  if (process && !request.isLast && !channel.isReady(0) &&
      channel.send(bytes, files))
    return {};
  GPURUNNER_TRY(start(request));
  return channel.send(bytes, files) ? Status()
                                    : explainErrno("cannot reach a worker");
}

/// The wait status of `process`, unless it takes too long to end.
static std::optional<int> reap(pid_t process) {
  auto start = std::chrono::steady_clock::now();
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    auto waited = std::chrono::steady_clock::now() - start;
    if (waited > maxExitTime)
      return std::nullopt;
    std::this_thread::sleep_for(100us + waited / 16);
  }
  return status;
}

Outcome Worker::collect() {
  std::optional<Outcome> told;
  if (std::optional<Channel::Message> reply = channel.receive())
    told = decodeOutcome(reply->bytes).value_or(Outcome{1});
  if (told && !told->isLast)
    return *told;
  // The worker is exiting. Wait for it, since the next one may need its GPU.
  std::optional<int> reaped = reap(process);
  if (reaped)
    process = 0;
  stop();
  if (told)
    return *told;
  return Outcome::fromWaitStatus(reaped.value_or(W_EXITCODE(0, SIGKILL)));
}

void Worker::stop() {
  // Reap lazily, since a driver makes process exit slow.
  static std::vector<pid_t> dying;
  channel = Channel();
  if (process) {
    kill(process, SIGKILL);
    dying.push_back(std::exchange(process, 0));
  }
  std::erase_if(dying,
                [](pid_t one) { return waitpid(one, nullptr, WNOHANG) != 0; });
}

static bool namesSparseOp(llvm::StringRef path) {
  constexpr uint64_t maxSearchedBytes = uint64_t(64) << 20;
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !is_regular_file(status) ||
      status.getSize() > maxSearchedBytes)
    return false;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  // Every sparse product uses one of these names, which bytecode stores as
  // text.
  return file &&
         llvm::any_of(std::array{"create_dn_tensor", "spgemm_create_descr",
                                 "mgpuCreateSparse"},
                      [&](llvm::StringRef name) {
                        return (*file)->getBuffer().contains(name);
                      });
}

bool gpurunner::mayUseCusparse(const Request &request) {
  return llvm::any_of(request.arguments, [](llvm::StringRef argument) {
    return argument == "library" || argument == "--sparse=library" ||
           namesSparseOp(argument);
  });
}

std::string gpurunner::describe(const Outcome &outcome) {
  if (outcome.signal)
    return concat("signal ", outcome.signal, " (", strsignal(outcome.signal),
                  ")");
  return concat("exit status ", outcome.status);
}
