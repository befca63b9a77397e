// Makes a program's host functions and kernels callable from outside.

#ifndef GPURUNNER_COMPILER_CALLABLES_H
#define GPURUNNER_COMPILER_CALLABLES_H

#include "Compiler/Frontend/Parser.h"
#include "Options/Options.h"

namespace gpurunner {

/// Lists the callables that `options` ask for, and adds a launcher for each
/// kernel among them. Their symbols are those of functions in `module`.
mlir::FailureOr<std::vector<Callable>>
addCallables(mlir::ModuleOp module, const CompileOptions &options,
             const ArgumentNames &names);

/// Once the kernels are outlined and the sites are final: finds what each does
/// with its arguments, and gives it the symbol of its entry in the host object.
/// Returns the functions that need such an entry.
std::vector<Signature> finishCallables(mlir::ModuleOp module,
                                       std::vector<Callable> &callables);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_CALLABLES_H
