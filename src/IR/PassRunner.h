// Runs pipelines as `--verify-each` and MLIR's debugging options say.

#ifndef GPURUNNER_IR_PASSRUNNER_H
#define GPURUNNER_IR_PASSRUNNER_H

#include "Options/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

namespace gpurunner {

/// Threads may share one unless the options show passes. The report of
/// `--mlir-timing` is printed as it is destroyed.
class PassRunner {
public:
  explicit PassRunner(PassDebugOptions options);
  virtual ~PassRunner() = default;

  /// Runs the passes that `populate` adds. The report of times has `name`.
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
