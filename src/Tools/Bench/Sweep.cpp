// Runs each combination in a worker. The program and the result are passed in
// memfds, so an interrupted sweep leaves no files.

#include "Tools/Bench/Sweep.h"
#include "Support/Capture.h"
#include "Support/ProgressBar.h"
#include "Support/Source.h"
#include "Support/Tools.h"
#include "Tools/Worker/Worker.h"

#include <poll.h>

using namespace gpurunner;
using llvm::StringRef;

static Result<BenchResult> runStep(Worker &worker, const Request &request,
                                   const Descriptor &input) {
  Capture output, errors;
  lseek(input.get(), 0, SEEK_SET);
  GPURUNNER_TRY(
      worker.submit(request, {input.get(), output.get(), errors.get()}));
  Outcome outcome = worker.collect();
  if (Result<BenchResult> step = parseBenchResult(output.read());
      !step.failed())
    return step;
  // The worker exited without printing a result.
  std::string error = findError(errors.read());
  return BenchResult{
      .measurements = {{.status = Measurement::failed,
                        .reason = error.empty()
                                      ? "it ended with " + describe(outcome)
                                      : error}}};
}

static Result<Descriptor> createInput(StringRef program) {
  Descriptor input(memfd_create("program", MFD_CLOEXEC));
  if (pwrite(input.get(), program.data(), program.size(), 0) !=
      ssize_t(program.size()))
    return explainErrno("cannot pass the program to a worker");
  return input;
}

namespace {
/// The worker that calls compileAhead(). It only fills the cache, so if it
/// fails, each step compiles by itself and reports whatever is wrong.
class Precompiler {
public:
  /// Adds to `arguments` what a step needs to find the results.
  Status start(const Sweep &sweep, std::vector<std::string> &arguments);
  /// Waits until `count` combinations are compiled, or none will be any more.
  void waitFor(size_t count);

private:
  std::unique_ptr<TemporaryDirectory> scratch;
  std::unique_ptr<Cleaner> cleaner;
  Worker worker;
  Descriptor progress;
  size_t numCompiled = 0;
  int timeoutMilliseconds = -1;
};
} // namespace

Status Precompiler::start(const Sweep &sweep,
                          std::vector<std::string> &arguments) {
  if (!sweep.hasCache) {
    GPURUNNER_LET(folder, TemporaryDirectory::create());
    GPURUNNER_LET(started, Cleaner::start(folder.get()));
    arguments.push_back(concat(sweepCacheOption, "=", folder->getPath()));
    scratch = std::move(folder);
    cleaner = std::move(started);
  }
  GPURUNNER_LET(input, createInput(sweep.program));
  GPURUNNER_LET(pipe, Pipe::create());
  progress = std::move(pipe.reader);
  if (sweep.timeoutSeconds > 0)
    timeoutMilliseconds =
        int(std::min(1000 * sweep.timeoutSeconds, double(INT32_MAX)));
  Request request = Request::inherit(arguments);
  request.arguments.emplace_back(compileAheadOption);
  Capture ignored;
  return worker.submit(request,
                       {input.get(), pipe.writer.get(), ignored.get()});
}

void Precompiler::waitFor(size_t count) {
  for (; progress && numCompiled < count; ++numCompiled) {
    pollfd ready{progress.get(), POLLIN};
    char byte = 0;
    if (poll(&ready, 1, timeoutMilliseconds) == 1 &&
        read(progress.get(), &byte, 1) == 1)
      continue;
    worker.stop();
    progress = Descriptor();
  }
}

std::vector<std::string>
gpurunner::getStepArguments(llvm::ArrayRef<std::string> arguments,
                            const Definitions &combination) {
  std::vector<std::string> own = arguments;
  for (const auto &[name, value] : combination.values)
    own.push_back(concat("-D", name, "=", value));
  own.emplace_back(sweepStepOption);
  return own;
}

Result<BenchResult> gpurunner::runSweep(const Sweep &sweep) {
  std::vector<std::string> arguments = sweep.arguments;
  Precompiler precompiler;
  (void)precompiler.start(sweep, arguments);
  GPURUNNER_LET(input, createInput(sweep.program));

  BenchResult all;
  Worker worker;
  ProgressBar bar(stderr, sweep.combinations.size());
  for (auto [done, combination] : llvm::enumerate(sweep.combinations)) {
    bar.show(done);
    // The first step does not wait, so that it opens the device meanwhile.
    if (sweep.compilesFirst || done)
      precompiler.waitFor(sweep.compilesFirst ? sweep.combinations.size()
                                              : done + 1);
    Request request =
        Request::inherit(getStepArguments(arguments, combination));
    request.isLast = sweep.isolates;

    GPURUNNER_LET(step, runStep(worker, request, input));
    if (!step.device.empty())
      std::tie(all.device, all.deviceName, all.isHot) =
          std::tie(step.device, step.deviceName, step.isHot);
    for (Measurement &one : step.measurements) {
      one.defines = {combination.values.begin(), combination.values.end()};
      all.measurements.push_back(std::move(one));
    }
  }
  return all;
}
