// Observes a run as `--compare-with` does. It uses no cache, which a long dump
// would flood.

#include "Tools/Bisect/Trial.h"
#include "Compiler/Frontend/Parser.h"
#include "Compiler/Input.h"
#include "Compiler/Schedule.h"
#include "Support/Reject.h"
#include "Tools/Bisect/Isolation.h"
#include "Tools/Run/Recorder.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace gpurunner;
using namespace gpurunner::bisect;

/// Bufferization may overwrite a tensor argument, so those are no output.
static void dropTensorArguments(NamedValues &values, const Source &source,
                                const std::string &entry,
                                const InputOptions &options) {
  if (values.empty() || !source.getContents().contains("tensor"))
    return;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  prepareContext(*context, source, options);
  std::vector<Diagnostic> warnings;
  Result<Unit> unit = parse(source, *context, warnings);
  auto function =
      unit.failed()
          ? nullptr
          : unit->module->lookupSymbol<mlir::FunctionOpInterface>(entry);
  for (unsigned i = 0; function && i < function.getNumArguments(); ++i)
    if (isa<mlir::TensorType>(function.getArgumentTypes()[i]))
      std::erase_if(values,
                    [&](auto &one) { return one.first == concat("arg", i); });
}

static Result<Observation> observe(const Source &source, const Trial &trial) {
  RunOptions options = trial.options;
  InputOptions &input = options.compile.input;
  if (trial.ignoresScript && input.transformFile.empty())
    input = dropSchedule(source, input).value_or(input);
  options.validate = [&](const Signature &signature) {
    return trial.delivery.validate(signature);
  };
  // The process ends without teardown, which a failed run may not survive.
  auto &recorder = *new Recorder;
  options.interceptors = {&recorder};
  auto &execution =
      *new Execution(source, options, *new Cache(""), *new StageLog);
  GPURUNNER_TRY(execution.prepare());
  GPURUNNER_LET(seen, recorder.observe(execution));
  if (int status = execution.getExitStatus())
    return Failure(ExitStatus::Failed,
                   concat("the program exited with status ", status));
  if (execution.hasReturned())
    GPURUNNER_TRY(trial.delivery.check(seen.values));
  dropTensorArguments(seen.values, source, execution.getSignature().name,
                      input);
  return std::move(seen);
}

Result<Observation> Trial::run(const Source &source) const {
  return isolate([&] { return observe(source, *this); }, seconds);
}

Status Trial::compare(const Observation &seen,
                      const Observation &baseline) const {
  const char *what = "the first run";
  GPURUNNER_TRY(gpurunner::compare(seen.printout, baseline.printout,
                                   delivery.tolerance, what));
  Status incomparable;
  for (const auto &[slot, expected] : baseline.values) {
    auto found = llvm::find_if(seen.values,
                               [&](auto &one) { return one.first == slot; });
    if (found == seen.values.end() ||
        found->second.element().spelling() != expected.element().spelling() ||
        found->second.shape().size() != expected.shape().size()) {
      incomparable = Failure(ExitStatus::Unavailable,
                             concat("the entry point no longer has a ", slot,
                                    " of ", expected.spelling()));
      continue;
    }
    Status status =
        gpurunner::compare(found->second, expected, delivery.tolerance);
    if (status.failed())
      return status.failure().about(concat(slot, " is not as on ", what));
  }
  return incomparable;
}
