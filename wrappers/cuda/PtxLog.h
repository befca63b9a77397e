// Turns the error log of ptxas, or of the driver's JIT, into a diagnostic.

#ifndef GPURUNNER_CUDA_PTXLOG_H
#define GPURUNNER_CUDA_PTXLOG_H

#include "contracts/CompiledProgram.h"

#include <string_view>

namespace gpurunner::cuda {

/// The compiler cannot check inline PTX, so it follows each piece with this
/// comment and the number of its site.
inline constexpr std::string_view ptxSiteMarker = "// site ";

/// The first error in `log` about the PTX in `image`, at the op that it came
/// from if that is known, and else at the module.
Failure explainPtxLog(const DeviceImage &image, std::string_view log);

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_PTXLOG_H
