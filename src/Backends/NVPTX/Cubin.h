// Reads what NVIDIA's tools say of a cubin.

#ifndef GPURUNNER_BACKENDS_NVPTX_CUBIN_H
#define GPURUNNER_BACKENDS_NVPTX_CUBIN_H

#include "Target/Occupancy.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// What each kernel of `cubin` uses. `report` is the output of `ptxas -v`.
std::vector<KernelUsage> readUsages(const DeviceImage &cubin,
                                    llvm::StringRef report);

/// Gives the output of `nvdisasm -g` the marks of Backends/Common/Listing.h.
std::string markSass(llvm::StringRef sass);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_CUBIN_H
