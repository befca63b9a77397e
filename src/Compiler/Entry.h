// Finds the entry point and the exported functions, with their signatures.

#ifndef GPURUNNER_COMPILER_ENTRY_H
#define GPURUNNER_COMPILER_ENTRY_H

#include "Options/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace gpurunner {

/// Finds the entry point, or adds one that launches a bare kernel, and checks
/// that it can be called. It emits an error if not.
mlir::FailureOr<Signature> chooseEntry(mlir::ModuleOp module,
                                       const CompileOptions &options);

/// Emits an error if its types cannot be passed. `wantedResult` is the value of
/// `--entry-point-result`.
mlir::FailureOr<Signature> describeFunction(mlir::FunctionOpInterface main,
                                            llvm::StringRef wantedResult = "");

/// The public functions whose types C can pass, with a warning for each other.
std::vector<Signature> listExports(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_ENTRY_H
