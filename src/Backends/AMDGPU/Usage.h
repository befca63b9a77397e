// Reads what kernels use from the assembly that LLVM writes for AMD's GPUs.

#ifndef GPURUNNER_BACKENDS_AMDGPU_USAGE_H
#define GPURUNNER_BACKENDS_AMDGPU_USAGE_H

#include "Target/Occupancy.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// One for each of the image's kernels. `listing` is from listAssembly().
std::vector<KernelUsage> readAMDUsages(const DeviceImage &image,
                                       llvm::StringRef listing);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_USAGE_H
