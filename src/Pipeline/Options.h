// What can be said about how a program is compiled.

#ifndef GPURUNNER_PIPELINE_OPTIONS_H
#define GPURUNNER_PIPELINE_OPTIONS_H

#include "contracts/Abi.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// How far floating-point code may stray from what its ops say.
enum class FloatMode : uint8_t { Exact, Contract, Fast };

/// These structs are parts of the keys of the cache.
struct KernelOptions {
  uint32_t optLevel = 3;
  /// How NVIDIA kernels are stored.
  ImageFormat format = ImageFormat::Ptx;
  std::vector<std::string> bitcodeFiles;
  std::string cudaPath;
  std::string rocmPath;
  /// On the CPU, even for the kernels that could run as loops.
  bool alwaysUseCoroutines = false;
  /// Whether the checks of `--sanitize` are compiled in, on the host too.
  bool sanitize = false;
  /// The file that line information names, or empty for none.
  std::string lineInfoFile;
  FloatMode floatMode = FloatMode::Exact;
  /// Whether images are left as bitcode, without any vendor's library.
  bool stopsAtBitcode = false;
  /// For the host's code and the CPU's kernels. Empty for this machine's.
  std::string processor;
};

/// A launch of one kernel, in the place of host code.
struct BareLaunch {
  bool isWanted = false;
  /// "name" or "module::name", or empty for the only kernel.
  std::string kernel;
  LaunchShape shape;
};

/// Where sparse tensors are computed on.
enum class SparseMode : uint8_t { Host, Kernels, Library };

/// For input above the GPU dialect.
struct InputOptions {
  /// The name and the text of `--transform`, or empty.
  std::string transformFile, transformScript;
  std::string passPipeline;
  bool allowsUnregistered = false;
  bool mapsToGpu = false;
  SparseMode sparse = SparseMode::Host;
};

struct CompileOptions {
  /// With none, all public functions are compiled, and none can be run.
  std::string entry = "main";
  /// Whether another function may stand in for a missing `entry`.
  bool entryIsDefault = true;
  /// If not empty, what `mlir-runner` would be told of the entry's result.
  std::string entryResult;
  uint32_t optLevel = 3;
  /// Such as "+avx2", on top of this machine's.
  std::vector<std::string> hostFeatures;
  KernelOptions kernels;
  BareLaunch launch;
  InputOptions input;
  /// Whether the program is to run by itself, and not under the JIT.
  bool isPackaged = false;
};

} // namespace gpurunner

#endif // GPURUNNER_PIPELINE_OPTIONS_H
