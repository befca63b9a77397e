// What the compiler writes into an NVIDIA image, for the runtime to find.

#ifndef GPURUNNER_CUDA_MARKERS_H
#define GPURUNNER_CUDA_MARKERS_H

#include <string_view>

namespace gpurunner::cuda {

/// The compiler cannot check inline PTX, so it follows each piece with this
/// comment and the number of its site.
inline constexpr std::string_view ptxSiteMarker = "// site ";

/// A global of this name says that kernels take more stack than their frames.
inline constexpr const char *dynamicStackMarker = "__gpurunner_dynamic_stack";

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_MARKERS_H
