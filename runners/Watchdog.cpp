// The timeout and the periodic flush of stdout. They use separate threads,
// since a write may block forever.

#include "Watchdog.h"
#include "Report.h"

#include "llvm/Support/raw_ostream.h"

#include <condition_variable>
#include <cstdio>
#include <future>
#include <unistd.h>

using namespace gpurunner;

/// Returns false if it was stopped first.
static bool sleepFor(double seconds, const std::stop_token &stop) {
  constexpr double forever = 1e9;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(
      lock, stop, std::chrono::duration<double>(std::min(seconds, forever)),
      [] { return false; });
  return !stop.stop_requested();
}

/// Calls `write`, and gives up on it if the reader at the other end stalls.
static void writeWithoutStalling(std::function<void()> write) {
  std::packaged_task<void()> task(std::move(write));
  std::future<void> isDone = task.get_future();
  std::thread(std::move(task)).detach();
  isDone.wait_for(std::chrono::milliseconds(500));
}

std::jthread gpurunner::startWatchdog(double seconds, std::string file) {
  if (seconds <= 0)
    return {};
  return std::jthread([seconds,
                       file = std::move(file)](const std::stop_token &stop) {
    if (!sleepFor(seconds, stop))
      return;
    writeWithoutStalling([] { std::fflush(stdout); });
    writeWithoutStalling([&] {
      Source named = Source::fromText("", file);
      print(llvm::errs(),
            Failure(ExitStatus::Failed,
                    concat("timed out: still running after ", seconds, " s")),
            &named);
    });
    _exit(int(ExitStatus::Failed));
  });
}

std::jthread gpurunner::startFlusher() {
  return std::jthread([](const std::stop_token &stop) {
    constexpr double interval = 0.1;
    while (sleepFor(interval, stop)) {
      // A thread that has crashed may hold the lock for good.
      if (ftrylockfile(stdout) != 0)
        continue;
      if (ExitStatus status = report({}); status != ExitStatus::Success)
        _exit(int(status));
      funlockfile(stdout);
    }
  });
}
