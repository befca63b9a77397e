// The interface between the compiler and the backend for a kind of device.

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

  /// The output. Its name, and the sites that locations index, are already set.
  DeviceImage &image;
  DiagnosticCollector &diagnostics;
  StageLog &log;
  PassRunner &passes;
  /// Must be called once `image.kernels` is known, and before an oversized
  /// kernel can reach LLVM's code generator or an external tool.
  llvm::function_ref<Status()> checkLaunches;
};

/// Turns GPU modules into images for one target.
class Backend {
public:
  virtual ~Backend() = default;

  /// Every file that compile() may read or run, for the cache's keys. That
  /// includes the places where it looks in vain.
  virtual std::vector<std::string> listInputFiles() = 0;

  /// `module` is a builtin module with the contents of a `gpu.module`.
  virtual void populateLowering(mlir::OpPassManager &passes,
                                mlir::ModuleOp module) = 0;
  /// Runs the lowering pipeline and all later stages.
  virtual Status compile(mlir::ModuleOp module, const KernelJob &job) = 0;

  /// The target attribute for a `gpu.object`, or null if there is none.
  virtual mlir::Attribute getObjectTarget(mlir::MLIRContext &context) = 0;
};

/// How clang links a backend's bitcode with a vendor's own sources.
struct OffloadInfo {
  llvm::object::OffloadKind kind;
  /// The functions of the vendor's runtime that find a kernel and a variable.
  const char *findKernel, *findVariable;
  /// Whether some versions of that runtime lack `findKernel`.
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
  /// The image format for each `gpu.object` format that the device can load.
  std::optional<ImageFormat> assembly, binary, fatbin;
  /// Whether other tools can consume its bitcode.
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
