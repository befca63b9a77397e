// The last step of compiling: an image for each of a program's GPU modules.

#ifndef GPURUNNER_COMPILER_IMAGES_H
#define GPURUNNER_COMPILER_IMAGES_H

#include "Cache/Cache.h"
#include "Compiler/Survey.h"
#include "Options/Options.h"
#include "Support/Stages.h"
#include "Target/Platform.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

class PassRunner;

/// A program whose kernels have been parted from its host.
struct PartedProgram {
  mlir::ModuleOp host;
  /// GPU modules, which are left empty, and binaries.
  llvm::ArrayRef<mlir::OwningOpRef<mlir::Operation *>> deviceCode;
  llvm::ArrayRef<KnownLaunch> launches;
  DeviceUse use;
};

struct ImageSettings {
  const Platform &platform;
  /// The fingerprint of the platform's backend.
  std::string_view files;
  const CompileOptions &options;
  Cache &cache;
  StageLog &log;
  PassRunner &passes;
};

/// Gives `program`, which has its sites, its images and its target. Warnings
/// are added even if this fails.
Status addImages(CompiledProgram &program, const PartedProgram &parts,
                 const ImageSettings &settings);

/// Text that tells `module` from any other, but for its locations.
std::string printForKey(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_IMAGES_H
