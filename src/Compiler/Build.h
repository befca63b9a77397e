// Gets a program from the cache, or else from the compiler.

#ifndef GPURUNNER_COMPILER_BUILD_H
#define GPURUNNER_COMPILER_BUILD_H

#include "Compiler/Compiler.h"

namespace gpurunner {

/// Call getDeviceUse() and then finish(). A driver can start between the two.
class Build {
public:
  /// The references outlive the build.
  Build(const Source &source, CompileOptions options, Cache &cache,
        StageLog &log);
  ~Build();

  Result<DeviceUse> getDeviceUse();
  /// See Compiler::findKernelTraits(). Call it before finish().
  Result<KernelTraits> findKernelTraits();
  /// Calls `getPlatform` as late as it can, and only if a device is used.
  Result<CompiledProgram>
  finish(llvm::function_ref<Result<Platform>()> getPlatform);

  /// After finish(), the result of Backend::listInputFiles().
  const std::vector<std::string> &getInputFiles() const { return inputFiles; }
  bool hasCompiled() const { return compiler != nullptr; }
  /// After a failure, the warnings that came before it.
  std::vector<Diagnostic> getWarnings() const;

private:
  Status startCompiler();

  const Source &source;
  const CompileOptions options;
  Cache &cache;
  StageLog &log;
  /// Covers all that the host's code depends on.
  std::string sourceKey;
  std::vector<std::string> inputFiles;
  DeviceUse deviceUse = DeviceUse::None;
  std::unique_ptr<Compiler> compiler;
};

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_BUILD_H
