// The user's transform scripts.

#ifndef GPURUNNER_COMPILER_SCRIPTS_H
#define GPURUNNER_COMPILER_SCRIPTS_H

#include "IR/PassRunner.h"
#include "contracts/Status.h"

#include "mlir/IR/OwningOpRef.h"

namespace gpurunner {

/// Registers the transform dialect extensions that a script may use.
void addTransformOps(mlir::MLIRContext &context);

/// Parses the script of `--transform`, and appends its locations to `sites`.
Result<mlir::OwningOpRef<mlir::ModuleOp>>
parseScript(mlir::MLIRContext &context, const InputOptions &options,
            std::vector<Site> &sites);
/// Moves all of the transform dialect out of `module`.
mlir::OwningOpRef<mlir::ModuleOp> takeScript(mlir::ModuleOp module);
mlir::LogicalResult applyScript(mlir::ModuleOp script, mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_SCRIPTS_H
