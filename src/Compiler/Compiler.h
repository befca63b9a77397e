// Compiles a source to a CompiledProgram, in three phases. Only the last needs
// a target, so the others can overlap with driver startup.

#ifndef GPURUNNER_COMPILER_COMPILER_H
#define GPURUNNER_COMPILER_COMPILER_H

#include "Backends/Common/Backend.h"
#include "Cache/Cache.h"
#include "Support/KernelTraits.h"
#include "Support/Source.h"

namespace gpurunner {

class Compiler {
public:
  /// All four outlive the compiler.
  static std::unique_ptr<Compiler> create(const Source &source,
                                          const CompileOptions &options,
                                          Cache &cache, StageLog &log);
  virtual ~Compiler() = default;
  /// Does now what it can of the next compilation, for a process that is idle.
  static void warmUp();

  /// Parses the program, outlines its kernels and splits them from the host.
  virtual Result<DeviceUse> prepare() = 0;
  /// Call it after prepare(), and before startHost().
  virtual KernelTraits findKernelTraits() const = 0;
  /// Lowers the host code, and leaves LLVM's part to another thread.
  virtual Status startHost() = 0;
  /// Waits for that thread.
  virtual Status finishHost() = 0;
  /// Also finishes the host code, whose errors come first. `files` covers
  /// what the kernels depend on outside the program.
  virtual Result<CompiledProgram> compileKernels(const Platform &platform,
                                                 std::string_view files) = 0;

  virtual const std::vector<Diagnostic> &getWarnings() const = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_COMPILER_H
