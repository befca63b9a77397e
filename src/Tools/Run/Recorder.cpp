// Captures stdout, and marks the ranges that concurrent kernel threads printed.

#include "Tools/Run/Recorder.h"
#include "core/Console.h"

using namespace gpurunner;

Status Recorder::intercept(const Op &op, const std::function<Status()> &issue) {
  if (!op.launch)
    return issue();
  op.console->setPrinter(std::bind_front(&Recorder::print, this));
  const LaunchShape &shape = op.launch->shape;
  constexpr Dim3 one{1, 1, 1};
  if (shape.grid != one || shape.block != one || op.token != noToken ||
      op.launch->hostIsConcurrent) {
    std::scoped_lock lock(mutex);
    concurrentImages.insert(op.image);
  }
  return issue();
}

void Recorder::print(const DeviceImage &image, std::string_view text) {
  std::scoped_lock lock(mutex);
  flockfile(stdout);
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (concurrentImages.contains(&image) && std::fflush(stdout) == 0)
    unordered.push_back(
        {lseek(capture.get(), 0, SEEK_CUR) - text.size(), text.size()});
  funlockfile(stdout);
}

Result<Printout> Recorder::stop() {
  redirection.reset();
  if (capture.isFull())
    return Failure(ExitStatus::Failed,
                   concat("the program prints over ", Capture::maxBytes >> 20,
                          " MiB, which is too much to compare"));
  std::scoped_lock lock(mutex);
  return Printout{capture.read(), std::move(unordered)};
}

Result<Observation> Recorder::observe(Execution &execution) {
  start();
  Result<NamedValues> values = execution.run();
  Result<Printout> printout = stop();
  GPURUNNER_TRY(values);
  GPURUNNER_TRY(printout);
  return Observation{std::move(*values), std::move(*printout)};
}
