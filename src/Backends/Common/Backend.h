// The seam between the compiler and a kind of device.

#ifndef GPURUNNER_BACKENDS_COMMON_BACKEND_H
#define GPURUNNER_BACKENDS_COMMON_BACKEND_H

#include "Options/Options.h"
#include "Support/Stages.h"
#include "Target/Platform.h"

#include "llvm/Object/OffloadBinary.h"

namespace mlir {
class Attribute;
class MLIRContext;
class ModuleOp;
class OpPassManager;
} // namespace mlir

namespace gpurunner {

class DiagnosticCollector;
class PassRunner;

/// The compilation of one GPU module.
struct KernelJob {
  /// Logs the image's bytes as the output of `stage`.
  Status recordImage(Stage stage, llvm::StringRef extension) const {
    return log.record(stage, image.name, extension,
                      [&](llvm::raw_ostream &out) { out << image.bytes; });
  }

  /// It comes with its name and its sites, which the module's locations number.
  DeviceImage &image;
  DiagnosticCollector &diagnostics;
  StageLog &log;
  PassRunner &passes;
  /// To be called once `image.kernels` is known, and before any tool can
  /// stumble on a kernel that is too large.
  llvm::function_ref<Status()> checkLaunches;
};

/// Turns GPU modules into images for one target.
class Backend {
public:
  virtual ~Backend() = default;

  /// Covers every file that compile() may read or run, for the cache's keys.
  virtual std::string fingerprintFiles() = 0;

  /// `module` is a builtin module with the contents of a `gpu.module`.
  virtual void populateLowering(mlir::OpPassManager &passes,
                                mlir::ModuleOp module) = 0;
  /// Runs those passes, and all the stages after them.
  virtual Status compile(mlir::ModuleOp module, const KernelJob &job) = 0;

  /// Stands for the target in a `gpu.object`, and is null if nothing does.
  virtual mlir::Attribute getObjectTarget(mlir::MLIRContext &context) = 0;
};

/// How clang links a backend's bitcode with a vendor's own sources.
struct OffloadInfo {
  llvm::object::OffloadKind kind;
  /// The functions of the vendor's runtime that find a kernel and a variable.
  const char *findKernel, *findVariable;
  /// Whether some versions of that runtime lack the first.
  bool mayLackFindKernel;
  /// The end of the command that links a program.
  const char *linkFlags;
};

/// A row of the table of backends.
struct BackendInfo {
  bool writes(ImageFormat format) const {
    return format == assembly || format == binary || format == fatbin;
  }

  DeviceKind kind;
  std::unique_ptr<Backend> (*create)(const Target &target,
                                     const KernelOptions &options);
  void (*registerPasses)();
  /// What each format of a `gpu.object` is for it, if the device loads that.
  std::optional<ImageFormat> assembly, binary, fatbin;
  /// Whether its bitcode is fit for other tools.
  bool hasBitcode = true;
  /// Whether an image relies on features that its architecture does not imply.
  bool needsCapabilities = false;
  std::optional<OffloadInfo> offload;
};

template <typename T>
std::unique_ptr<Backend> makeBackend(const Target &target,
                                     const KernelOptions &options) {
  return std::make_unique<T>(target, options);
}

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_BACKEND_H
