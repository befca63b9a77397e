// `mlir-gpu-runner resident status|stop`, and the hidden subcommands that run
// the supervisor and a worker.

#include "Tools/Worker/Resident.h"
#include "Commands.h"
#include "Compiler/Compiler.h"
#include "Report.h"
#include "Tools/Worker/Worker.h"

using namespace gpurunner;

static Status ask(const std::string &question) {
  GPURUNNER_LET(answers, resident::askAll(question));
  if (answers.empty())
    std::puts("no resident worker is running");
  for (const std::string &answer : answers)
    std::puts(concat(question == resident::askStop ? "stopped " : "", answer)
                  .c_str());
  return {};
}

Action gpurunner::addResidentCommand(CLI::App &command) {
  auto question = std::make_shared<std::string>();
  command
      .add_option("ACTION", *question, "List this user's workers, or end them")
      ->required()
      ->check(CLI::IsMember({"status", "stop"}))
      ->option_text("status|stop");
  return [question](Invocation &) { return report(ask(*question)); };
}

Action gpurunner::addSupervisorCommand(CLI::App &) {
  return [](Invocation &) -> ExitStatus { resident::supervise(); };
}

Action gpurunner::addWorkerCommand(CLI::App &) {
  return [](Invocation &) -> ExitStatus {
    WarmDevices warmDevices;
    auto run = [&](const Request &request) {
      Invocation invocation{request.arguments, /*isInWorker=*/true,
                            request.isLast ? nullptr : &warmDevices};
      ExitStatus status = runCommandLine(invocation);
      return Outcome{.status = int(status),
                     .isUnsupported = invocation.isUnsupported};
    };
    serveRequests(run, Compiler::warmUp);
  };
}
