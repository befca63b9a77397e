// What `--sanitize` adds to a program. The checks of bounds are compiled in
// whole; for the others, code tells wrappers/sanitizer what it does.

#ifndef GPURUNNER_SANITIZER_PASSES_H
#define GPURUNNER_SANITIZER_PASSES_H

#include "contracts/CompiledProgram.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LogicalResult.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir {
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner::sanitizer {

/// Where the code runs.
struct Setting {
  /// The messages of the kernels' image, or null on the host.
  std::vector<DeviceMessage> *messages = nullptr;
  /// Whether it can call the functions of SanitizerAbi.h.
  bool hasRuntime = true;

  bool isHost() const { return !messages; }
};

/// The steps below, which come before any other lowering.
void populatePipeline(mlir::OpPassManager &passes, mlir::ModuleOp module,
                      Setting setting);

/// Gives each load a use, so that it lasts until instrumentAccesses().
llvm::LogicalResult keepLoads(mlir::ModuleOp module);
llvm::LogicalResult checkViews(mlir::ModuleOp module, Setting setting);
llvm::LogicalResult checkAccesses(mlir::ModuleOp module, Setting setting);
/// Tells the runtime of allocations, and of the buffers that leave its sight.
llvm::LogicalResult trackBuffers(mlir::ModuleOp module, Setting setting);

/// Tells the runtime of each access and fence. LLVM must not have optimised
/// yet.
void instrumentAccesses(llvm::Module &module);

/// Whether a fence of this LLVM `syncscope` orders nothing for other blocks.
bool isBlockScope(llvm::StringRef scope);

/// The functions that keepLoads() calls start with this, and are never defined.
inline constexpr const char *keepPrefix = "__gpurunner_keep_";

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_PASSES_H
