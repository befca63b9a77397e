// Runs each combination in a worker. The program and the result are passed in
// memfds, so an interrupted sweep leaves no files.

#include "Tools/Bench/Sweep.h"
#include "Support/Capture.h"
#include "Support/ProgressBar.h"
#include "Support/Source.h"
#include "Tools/Worker/Worker.h"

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

Result<BenchResult>
gpurunner::runSweep(llvm::ArrayRef<std::string> arguments, StringRef program,
                    llvm::ArrayRef<Definitions> combinations, bool isolates) {
  Descriptor input(memfd_create("program", MFD_CLOEXEC));
  if (write(input.get(), program.data(), program.size()) !=
      ssize_t(program.size()))
    return explainErrno("cannot pass the program to a worker");

  BenchResult all;
  Worker worker;
  ProgressBar bar(stderr, combinations.size());
  for (auto [done, combination] : llvm::enumerate(combinations)) {
    bar.show(done);
    Request request = Request::inherit(arguments.vec());
    for (const auto &[name, value] : combination.values)
      request.arguments.push_back(concat("-D", name, "=", value));
    request.arguments.emplace_back(sweepStepOption);
    request.isLast = isolates;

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
