// The order of the passes on the host's module, and the registry of all passes.

#ifndef GPURUNNER_COMPILER_PIPELINES_H
#define GPURUNNER_COMPILER_PIPELINES_H

#include "llvm/ADT/StringRef.h"

namespace mlir {
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner {

// A pipeline is given its module so that it can leave out the passes for
// dialects that are not there, which would cost a small program more than all
// the rest.

/// Leaves host code, GPU modules and launches of them. An empty `entry` keeps
/// all that is public.
void populatePreparePipeline(mlir::OpPassManager &passes,
                             const std::string &entry, bool isPackaged);

void populateHostPipeline(mlir::OpPassManager &passes, mlir::ModuleOp host,
                          bool sanitize);

/// Only a program that names passes waits for this.
void registerPasses();
bool isPassOrPipeline(llvm::StringRef name);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_PIPELINES_H
