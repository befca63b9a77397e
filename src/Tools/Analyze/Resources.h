// The registers, spills and occupancy of a program's kernels, with no GPU.

#ifndef GPURUNNER_TOOLS_ANALYZE_RESOURCES_H
#define GPURUNNER_TOOLS_ANALYZE_RESOURCES_H

#include "Options/Options.h"
#include "Support/Source.h"
#include "Target/Occupancy.h"

#include "llvm/Support/JSON.h"

namespace gpurunner {
class Cache;
} // namespace gpurunner

namespace gpurunner::analysis {

/// What one launch takes of a core.
struct Resources {
  /// Sentences: one on registers and occupancy, and one on any local memory.
  std::vector<std::string> describe() const;
  llvm::json::Object toJson() const;

  KernelUsage usage;
  std::optional<Occupancy> occupancy;
};

class ResourceTable {
public:
  /// Compiles the program for the GPU `target`, down to machine code. If that
  /// fails, as it does without NVIDIA's assembler, the table is empty.
  ResourceTable(const Source &source, CompileOptions options,
                const Target &target, Cache &cache);

  /// `isFast` says which version of the kernel is launched, if it has two.
  std::optional<Resources> find(llvm::StringRef module, llvm::StringRef kernel,
                                bool isFast, const LaunchShape &shape) const;

  /// A sentence on why the table is empty, if it is.
  const std::optional<std::string> &getProblem() const { return problem; }

private:
  Target target;
  std::vector<DeviceImage> images;
  std::optional<std::string> problem;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_RESOURCES_H
