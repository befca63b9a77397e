// A process that runs command lines one at a time, and keeps its device open
// between them. Its supervisor never touches a device, and so survives whatever
// a program does to one.

#ifndef GPURUNNER_TOOLS_WORKER_WORKER_H
#define GPURUNNER_TOOLS_WORKER_WORKER_H

#include "Tools/Worker/Channel.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpurunner {

/// Starts this program again, with `files` as its descriptors from 3 on, and no
/// standard files. Returns its process id.
Result<pid_t> spawnSelf(const char *subcommand, std::span<const int> files,
                        const std::vector<std::string> &environment);
inline constexpr int firstPassedFile = 3;

/// The supervisor's handle to a worker process, which is killed when the handle
/// is destroyed or the supervisor dies.
class Worker {
public:
  static constexpr const char *subcommand = "internal-worker";

  Worker() = default;
  Worker(const Worker &) = delete;
  ~Worker() { stop(); }

  /// Starts a process if there is none that can take the request.
  Status submit(const Request &request, const StandardFiles &files);
  /// Blocks until the request has ended, which is when getChannel() is ready.
  Outcome collect();
  /// Whether the request ends within so many seconds.
  bool endsWithin(double seconds) const {
    return channel.isReady(int(std::min(seconds * 1000, double(INT32_MAX))));
  }
  void stop();

  /// -1 if there is no process. An idle one becomes ready only by dying.
  int getChannel() const { return channel.get(); }
  pid_t getProcess() const { return process; }

private:
  Status start(const Request &request);

  Channel channel;
  pid_t process = 0;
};

/// The worker's end. `run` is called with each request's standard files, folder
/// and environment in place, and returns its outcome, or exits. `prepare` is
/// called once that is sent, while the next request is awaited.
[[noreturn]] void
serveRequests(llvm::function_ref<Outcome(const Request &)> run,
              llvm::function_ref<void()> prepare);
/// Sends the outcome early. `run` calls this before it exits, since a driver
/// can delay the exit, and with it the channel's EOF, indefinitely.
void announceExit(Outcome outcome);

/// A reusable worker has the CUDA driver load kernels eagerly, which is too
/// slow for cuSPARSE, so such a run needs its own process. This is a heuristic
/// on the arguments and the files that they name. It is safe to call before
/// static constructors.
bool mayUseCusparse(const Request &request);

/// Such as "exit status 1" or "signal 9 (Killed)".
std::string describe(const Outcome &outcome);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_WORKER_WORKER_H
