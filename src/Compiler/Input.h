// Brings input from above the GPU dialect down to it: transform scripts,
// tensors, parallel loops and sparse tensors.

#ifndef GPURUNNER_COMPILER_INPUT_H
#define GPURUNNER_COMPILER_INPUT_H

#include "IR/PassRunner.h"
#include "Options/Options.h"
#include "Support/Source.h"

namespace gpurunner {

/// Before `source` is parsed, adds what only such input needs.
void prepareContext(mlir::MLIRContext &context, const Source &source,
                    const InputOptions &options);

/// The locations of `module` are entries of `sites`.
Status lowerInput(mlir::ModuleOp module, const CompileOptions &options,
                  PassRunner &runner, std::vector<Site> &sites,
                  std::vector<Diagnostic> &warnings);

/// The part of that which follows the user's own passes and scripts.
mlir::LogicalResult lowerTensors(mlir::ModuleOp module,
                                 const CompileOptions &options,
                                 PassRunner &runner);

/// What upstream's tiling, bufferization and inlining ask of the dialects.
void registerInterfaces(mlir::DialectRegistry &registry);
/// The same, and loads the dialects whose ops the passes on tensors build.
void addInterfaces(mlir::MLIRContext &context);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_INPUT_H
