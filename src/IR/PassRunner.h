// Runs pipelines as `--verify-each` and MLIR's debugging options say.

#ifndef GPURUNNER_IR_PASSRUNNER_H
#define GPURUNNER_IR_PASSRUNNER_H

#include "Options/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

namespace gpurunner {

/// Thread-safe unless the options print or time passes. The destructor prints
/// the `--mlir-timing` report.
class PassRunner {
public:
  explicit PassRunner(PassDebugOptions options);
  virtual ~PassRunner() = default;

  /// Runs the passes that `populate` adds. `name` labels them in reports.
  mlir::LogicalResult
  run(llvm::StringRef name, mlir::ModuleOp module,
      llvm::function_ref<void(mlir::OpPassManager &)> populate);
  mlir::LogicalResult run(llvm::StringRef name, mlir::ModuleOp module,
                          mlir::PassManager &passes);

protected:
  virtual void enablePrinting(llvm::StringRef name, mlir::PassManager &passes);

private:
  const PassDebugOptions options;
  /// Each pipeline prints to a folder of its own.
  unsigned numPrinted = 0;
  mlir::DefaultTimingManager timing;
  mlir::TimingScope total;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_PASSRUNNER_H
