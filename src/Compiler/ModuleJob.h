// Compiles GPU modules, serially or in parallel.

#ifndef GPURUNNER_COMPILER_MODULEJOB_H
#define GPURUNNER_COMPILER_MODULEJOB_H

#include "Backends/Common/Backend.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// The compilation of one GPU module. Jobs share no mutable state, so the
/// results do not depend on their order.
struct ModuleJob {
  /// Returns `outcome` if it is set, and otherwise compiles `module` now.
  Status finish();

  std::unique_ptr<Backend> backend;
  /// The input of Backend::compile(), and its text in generic form.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  llvm::StringRef text;
  PassRunner *passes = nullptr;
  std::function<Status(const DeviceImage &)> checkLaunches;

  DeviceImage image;
  StageLog log;
  std::vector<Diagnostic> warnings;
  /// Set by compileInParallel().
  std::optional<Status> outcome;
};

void compileInParallel(llvm::ArrayRef<ModuleJob *> jobs);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_MODULEJOB_H
