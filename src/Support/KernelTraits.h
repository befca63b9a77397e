// What the compiler can prove of a program's kernels, for the tools that run
// them otherwise than the program says.

#ifndef GPURUNNER_SUPPORT_KERNELTRAITS_H
#define GPURUNNER_SUPPORT_KERNELTRAITS_H

#include "core/Serialization.h"

#include <vector>

namespace gpurunner {

/// Kernels are named as "module::kernel".
struct KernelTraits {
  /// Those that write to nothing but their memref arguments.
  std::vector<std::string> selfContained;
  /// Those whose results can affect no address or branch of a later launch, and
  /// nothing that the host does up to `last`, or else up to its end.
  std::vector<std::string> unobserved;
  /// A kernel that is launched just once, and after all others. May be empty.
  std::string last;
};
GPURUNNER_MEMBERS(KernelTraits, selfContained, unobserved, last)

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_KERNELTRAITS_H
