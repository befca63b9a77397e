// Compiles GPU modules on a thread pool. Each thread reparses its modules into
// a private MLIRContext: in a shared one, diagnostics would interleave and a
// crash could leave a lock held.

#include "Compiler/ModuleJob.h"
#include "IR/Sites.h"
#include "Support/Guard.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ThreadPool.h"

#include <atomic>

using namespace mlir;
using namespace gpurunner;

static Status compile(ModuleJob &job, ModuleOp module) {
  DiagnosticCollector diagnostics(module.getContext(), job.image.sites,
                                  job.warnings);
  auto check = [&] { return job.checkLaunches(job.image); };
  return job.backend->compile(
      module, {job.image, diagnostics, job.log, *job.passes, check});
}

Status ModuleJob::finish() {
  return outcome ? std::move(*outcome)
                 : runGuarded([&] { return compile(*this, *module); });
}

static std::unique_ptr<MLIRContext> createContextLike(MLIRContext &model) {
  auto context = std::make_unique<MLIRContext>(
      model.getDialectRegistry(), MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context->allowUnregisteredDialects();
  for (Dialect *dialect : model.getLoadedDialects())
    context->getOrLoadDialect(dialect->getNamespace());
  return context;
}

static Status compileCopy(ModuleJob &job, MLIRContext &context) {
  auto copy = parseSourceString<ModuleOp>(
      job.text, ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!copy)
    llvm::reportFatalInternalError("a GPU module that it cannot read back");
  // The same ops in the same order get the same numbers.
  numberSites(*copy, [](Operation *) { return Site(); });
  return compile(job, *copy);
}

void gpurunner::compileInParallel(ArrayRef<ModuleJob *> jobs) {
  std::atomic<size_t> next = 0;
  auto work = [&](unsigned thread) {
    std::unique_ptr<MLIRContext> context;
    for (size_t i = next++; i < jobs.size(); i = next++) {
      ModuleJob &job = *jobs[i];
      job.log.setThread(thread);
      job.outcome = runGuarded([&] {
        if (!context)
          context = createContextLike(*job.module->getContext());
        return compileCopy(job, *context);
      });
      if (job.outcome->failed() && hasCompilerCrashed())
        llvm::BuryPointer(std::exchange(context, nullptr));
    }
  };
  // In a profile, the main thread and the HostJob come first.
  constexpr unsigned firstThread = 2;
  llvm::DefaultThreadPool pool(llvm::optimal_concurrency(jobs.size()));
  for (unsigned thread : llvm::seq(pool.getMaxConcurrency()))
    pool.async(work, firstThread + thread);
  pool.wait();
}
