// ROCm's libraries of bitcode, which hold the math functions and `malloc`.

#ifndef GPURUNNER_BACKENDS_AMDGPU_DEVICELIBS_H
#define GPURUNNER_BACKENDS_AMDGPU_DEVICELIBS_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpurunner {

class DeviceLibs {
public:
  /// Looks only in `rocmPath`, or if that is empty, in the usual places.
  explicit DeviceLibs(const std::string &rocmPath);

  /// Appends the places where it looks for them.
  void listInputFiles(std::vector<std::string> &paths) const;
  /// Links the functions that `module` uses, which are often none.
  Status link(llvm::Module &module, const Target &target,
              const DeviceImage &image) const;

private:
  Result<std::string> find(const std::string &name,
                           std::vector<std::string> *tried = nullptr) const;

  std::vector<std::string> folders;
};

/// Defines the `__oclc_*` control constants that configure the libraries: those
/// that `module` uses, or all of them if `isLinkedLater`.
void defineControls(llvm::Module &module, const Target &target,
                    bool isLinkedLater);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_DEVICELIBS_H
