// Optimises the host's code and emits its object, on a thread of its own.

#ifndef GPURUNNER_COMPILER_HOSTJOB_H
#define GPURUNNER_COMPILER_HOSTJOB_H

#include "Codegen/InstructionSites.h"
#include "Options/Options.h"
#include "Support/Stages.h"

#include "llvm/Support/LogicalResult.h"

#include <future>

namespace gpurunner {

/// Call translateFrom(), start() and finish(). The thread touches no MLIR, so
/// the caller can compile the kernels meanwhile.
class HostJob {
public:
  /// The references outlive the job. It fills in the object and the imports of
  /// `code`. An empty `entry` stands for all public functions.
  HostJob(const CompileOptions &options, const std::string &entry,
          const std::vector<Site> &sites, HostCode &code, StageLog &log);
  ~HostJob();

  /// `host` is in the LLVM dialect. Emits an error if it fails.
  llvm::LogicalResult translateFrom(mlir::ModuleOp host);
  void start();
  Status finish();

private:
  Status optimize();
  Status emit();

  const CompileOptions &options;
  const std::string &entry;
  const std::vector<Site> &sites;
  HostCode &code;
  StageLog &log;
  StageLog threadLog = log.fork();

  std::unique_ptr<llvm::LLVMContext> context;
  ErrorCollector errors{*context};
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
  std::optional<InstructionSites> culprits;
  std::future<Status> outcome;
};

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_HOSTJOB_H
