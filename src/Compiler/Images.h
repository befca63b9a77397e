// The last phase of compilation: a device image for each GPU module.

#ifndef GPURUNNER_COMPILER_IMAGES_H
#define GPURUNNER_COMPILER_IMAGES_H

#include "Cache/Cache.h"
#include "Compiler/LaunchAnalysis.h"
#include "Options/Options.h"
#include "Support/Stages.h"
#include "Target/Platform.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

class PassRunner;

/// A program whose device code has been split from its host module.
struct SplitProgram {
  mlir::ModuleOp host;
  /// GPU modules and binaries. addImages() moves the modules' bodies out.
  llvm::ArrayRef<mlir::OwningOpRef<mlir::Operation *>> deviceCode;
  llvm::ArrayRef<KnownLaunch> launches;
  DeviceUse use;
};

struct ImageSettings {
  const Platform &platform;
  /// Covers what the kernels depend on outside the program.
  std::string_view files;
  const CompileOptions &options;
  Cache &cache;
  StageLog &log;
  PassRunner &passes;
};

/// Fills in the images and the target of `program`, whose sites must be set.
/// Warnings are added even on failure.
Status addImages(CompiledProgram &program, const SplitProgram &split,
                 const ImageSettings &settings);

/// Prints `module` for a cache key: in generic form, without locations.
std::string printForKey(mlir::ModuleOp module);

/// Whether `op`, in a GPU module, may hold what lasts from launch to launch.
bool isGlobalState(mlir::Operation *op);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_IMAGES_H
