// Compiles GPU modules, one at a time or side by side.

#ifndef GPURUNNER_COMPILER_MODULEJOB_H
#define GPURUNNER_COMPILER_MODULEJOB_H

#include "Backends/Common/Backend.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// A GPU module on its way to an image. Jobs share nothing that they change,
/// so what comes of them does not depend on which ran first.
struct ModuleJob {
  /// Compiles `module`, unless that has been done, and says how it went.
  Status finish();

  std::unique_ptr<Backend> backend;
  /// What Backend::compile() takes, and the same in generic form.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string text;
  PassRunner *passes = nullptr;
  std::function<Status(const DeviceImage &)> checkLaunches;

  DeviceImage image;
  StageLog log;
  std::vector<Diagnostic> warnings;
  /// Empty until the module has been compiled.
  std::optional<Status> outcome;
};

/// Gives each job its outcome, using all cores.
void compileInParallel(llvm::ArrayRef<ModuleJob *> jobs);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_MODULEJOB_H
