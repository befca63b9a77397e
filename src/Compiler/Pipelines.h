// The pass pipelines for the top-level module, and pass registration.

#ifndef GPURUNNER_COMPILER_PIPELINES_H
#define GPURUNNER_COMPILER_PIPELINES_H

#include "Options/Options.h"

#include "llvm/ADT/StringRef.h"

namespace mlir {
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner {

/// Outlines the kernels and analyses their launches. An empty `entry` keeps all
/// public functions.
void populatePreparePipeline(mlir::OpPassManager &passes,
                             const std::string &entry,
                             const CompileOptions &options);

/// Takes `host` in order to skip the passes for dialects that it does not use,
/// which would dominate the compile time of a small program.
void populateHostPipeline(mlir::OpPassManager &passes, mlir::ModuleOp host,
                          bool sanitize, bool outlinesOps = true);

/// Idempotent. Called only when passes are looked up by name, to keep startup
/// short.
void registerPasses();
bool isPassOrPipeline(llvm::StringRef name);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_PIPELINES_H
