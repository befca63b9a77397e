// Takes a source to a CompiledProgram, in three steps. Only the last needs a
// target, so the others can run while a driver is starting.

#ifndef GPURUNNER_COMPILER_COMPILER_H
#define GPURUNNER_COMPILER_COMPILER_H

#include "Backends/Common/Backend.h"
#include "Cache/Cache.h"
#include "Support/Source.h"

namespace gpurunner {

class Compiler {
public:
  /// All four outlive the compiler.
  static std::unique_ptr<Compiler> create(const Source &source,
                                          const CompileOptions &options,
                                          Cache &cache, StageLog &log);
  virtual ~Compiler() = default;

  /// Parses the program, and parts the kernels from the host.
  virtual Result<DeviceUse> prepare() = 0;
  /// After that, "module::kernel" for each kernel that isSelfContained().
  virtual std::set<std::string> findSelfContainedKernels() const = 0;
  virtual Status compileHost() = 0;
  /// `files` is the fingerprint of the platform's backend.
  virtual Result<CompiledProgram> compileKernels(const Platform &platform,
                                                 std::string_view files) = 0;

  /// Those so far.
  virtual const std::vector<Diagnostic> &getWarnings() const = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_COMPILER_H
