// Lowers high-level input to the GPU dialect: transform scripts, tensors,
// parallel loops and sparse tensors.

#ifndef GPURUNNER_COMPILER_INPUT_H
#define GPURUNNER_COMPILER_INPUT_H

#include "IR/PassRunner.h"
#include "Options/Options.h"
#include "Support/Source.h"

namespace gpurunner {

/// Call before parsing. Registers the transform ops if `source` may need them.
void prepareContext(mlir::MLIRContext &context, const Source &source,
                    const InputOptions &options);

/// The locations of `module` are entries of `sites`.
Status lowerInput(mlir::ModuleOp module, const CompileOptions &options,
                  PassRunner &runner, std::vector<Site> &sites,
                  std::vector<Diagnostic> &warnings);

/// The part of lowerInput() that follows the user's passes and scripts.
mlir::LogicalResult lowerTensors(mlir::ModuleOp module,
                                 const CompileOptions &options,
                                 PassRunner &runner);

/// Registers the interface models that tiling, bufferization and inlining need.
void registerInterfaces(mlir::DialectRegistry &registry);
/// Calls registerInterfaces(), and loads the dialects that the input passes
/// use.
void addInterfaces(mlir::MLIRContext &context);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_INPUT_H
